package mqsh.cli.driver.amqp1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import mqsh.amqp1.Addresses;
import mqsh.cli.contract.QueueAdminContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class Amqp1OnRabbitMqIT implements RabbitMqAmqp1Contract, QueueAdminContract {
    private final RabbitMq rabbit = RabbitMq.node();
    private String vhost;
    private Path home;

    @BeforeAll
    void createVhost(@TempDir Path folder) {
        vhost = rabbit.api().createVhost();
        home = folder;
    }

    @AfterAll
    void deleteVhost() {
        rabbit.api().deleteVhost(vhost);
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home)
                .on(
                        rabbit.amqpUrl(vhost).replace("amqp:", "amqp1:"),
                        rabbit.api().url());
    }

    @Override
    public RawAmqp1 rawClient() throws IOException {
        return RawAmqp1.open(rabbit.amqpPort(), vhost);
    }

    @Override
    public String addressOf(String queue) {
        return Addresses.ofQueue(queue);
    }

    private String queue(String... arguments) {
        String name = newName();
        mqsh().ok(Stream.concat(Stream.of("queue", "create", name), Stream.of(arguments))
                .toArray(String[]::new));
        return name;
    }

    @Test
    void looksCostAQuorumQueueNoAttemptsAndKeepItsOrder() {
        String queue = fill(queue("--arg=x-queue-type=quorum", "--arg=x-delivery-limit=1"), 9);

        for (int count : List.of(6, 2, 4)) {
            assertThat(mqsh().ok("peek", queue, "--count", "" + count).lines()).isEqualTo(numbers(1, count));
        }

        assertThat(drain(queue)).isEqualTo(numbers(1, 9));
    }

    @Test
    void whatCouldDoHarmIsRefused() {
        String quorum = fill(queue("--arg=x-queue-type=quorum"), 1);
        String fleeting = newName();
        rabbit.api().call("PUT", "queues/" + vhost + "/" + fleeting, "{\"durable\":true,\"auto_delete\":true}");
        Cli blind = mqsh().with("MQSH_API", rabbit.api().url().replace("://", "://nobody:nothing@"));

        blind.run("peek", quorum).assertFailed(6, "cannot tell");
        mqsh().run("receive", fill(fleeting, 2)).assertFailed(6, "auto-delete");
        mqsh().run("move", queueOf(3), queue("--arg=x-max-length=2")).assertFailed(6, "drops its oldest");
        mqsh().run("send", "-e", "amq.direct", "-k", "nowhere", "x").assertFailed(4, "unroutable");
        mqsh().run("send", queue("--arg=x-max-length=0", "--arg=x-overflow=reject-publish"), "x")
                .assertFailed(6, "maximum length");
        mqsh().run("send", quorum, "x", "--user-id", "other").assertFailed(6, "user_id");

        assertThat(blind.ok("receive", quorum, "--all").lines()).containsExactly("1");
    }

    @Test
    void aStreamIsReadFromItsOffsetAndKeepsAll() {
        String stream = fill(queue("--arg=x-queue-type=stream"), 600);

        await().atMost(Cli.PATIENCE)
                .untilAsserted(
                        () -> assertThat(mqsh().ok("dump", stream).lines()).hasSize(600));
        assertThat(mqsh().ok("receive", stream, "--offset", "598", "--all").lines())
                .isEqualTo(numbers(599, 600));
        mqsh().run("move", stream, newQueue()).assertFailed(7);
    }

    @Test
    void rabbitMq40IsRefusedWhereItWouldIgnoreASelectorOrChargeForACheck() {
        RabbitMq old = RabbitMq.node("4.0");
        String own = old.api().createVhost();
        try {
            Cli classic = Cli.in(home).on(old.amqpUrl(own), old.api().url());
            Cli amqp1 = classic.on(
                    old.amqpUrl(own).replace("amqp:", "amqp1:"), old.api().url());
            classic.ok("queue", "create", "stream", "--arg=x-queue-type=stream");
            classic.ok("queue", "create", "quorum", "--arg=x-queue-type=quorum");
            classic.ok("send", "quorum", "1", "-H", "list:json=[1]");

            amqp1.run("peek", "stream", "--selector", "n = 1").assertFailed(7, "4.2");
            amqp1.run("receive", "quorum", "-t", "60s").assertFailed(6, "amqp://", "--lossy");
            assertThat(classic.ok("receive", "quorum", "-t", "60s", "--format", "{{.headers.list}}")
                            .lines())
                    .containsExactly("[1]");
        } finally {
            old.api().deleteVhost(own);
        }
    }

    @Test
    void overAmqp091AMessageThatSeemsConvertedIsTakenOnlyWhenAskedFor() throws IOException {
        Cli older = mqsh().on(classicUrl(), rabbit.api().url());
        String from = newQueue();
        older.ok("send", from, "plain");
        move(queueWith(List.of(RawAmqp1.message(new Properties().setSubject("s"), new AmqpValue<>("titled")))), from);
        String to = newQueue();

        older.run("move", from, to).assertFailed(6, "published over AMQP 1.0", "amqp1://", "--lossy", "Moved 1");
        older.run("dump", from, "--take").assertFailed(6, "amqp1://", "--lossy");
        older.ok("move", from, to, "--where", "false");
        older.run("move", from, to, "--dry-run").assertFailed(6, "--lossy");
        older.run("dead-letters", "retry", from, "--to", to, "--dry-run").assertFailed(6, "--lossy");
        older.ok("copy", from, to, "--dry-run");

        assertThat(older.ok("dump", to).err()).doesNotContain("AMQP 1.0");
        assertThat(older.ok("dump", from).err()).contains("published over AMQP 1.0");
        assertThat(mqsh().ok("peek", from, "--format", "{{.protocol_fields.amqp1.subject}}")
                        .lines())
                .containsExactly("s");
        assertThat(older.ok("queue", "migrate", from, "--arg=x-max-priority=2", "--force")
                        .err())
                .contains("published over AMQP 1.0");
        assertThat(older.ok("dump", from, "--take", "--lossy").lines()).hasSize(1);
    }

    /** A quorum queue whose first message is a dead letter past its delivery limit, with a trace of AMQP 1.0. */
    private String queueWithDoomedHead(Cli older) throws Exception {
        String dead = queue("--arg=x-queue-type=quorum", "--arg=x-delivery-limit=1");
        String origin = queue(
                "--arg=x-queue-type=quorum",
                "--arg=x-delivery-limit=1",
                "--arg=x-dead-letter-exchange=",
                "--arg=x-dead-letter-routing-key=" + dead);
        older.ok("send", origin, "1", "-H", "x-opt-trace=1");
        try (Connection other = Clients.connect(classicUrl())) {
            Channel channel = other.createChannel();
            for (int failures = 0; failures < 2; failures++) {
                GetResponse got =
                        await().atMost(Cli.PATIENCE).until(() -> channel.basicGet(origin, false), Objects::nonNull);
                channel.basicReject(got.getEnvelope().getDeliveryTag(), true);
            }
            await().atMost(Cli.PATIENCE).until(() -> channel.messageCount(dead) == 1);
        }
        return dead;
    }

    @Test
    void overAmqp091SavingAConvertedMessageFromItsLimitSaysWhatIsLost() throws Exception {
        Cli older = mqsh().on(classicUrl(), rabbit.api().url());

        Outcome refused = older.run("dump", queueWithDoomedHead(older), "--take");

        assertThat(refused.err()).contains("has lost parts such as its subject", "--lossy");
    }

    @Test
    void aMigrationWarnsOfConvertedDeadLettersAndKeepsTheirOrder() throws Exception {
        Cli older = mqsh().on(classicUrl(), rabbit.api().url());
        String dead = queueWithDoomedHead(older);
        older.ok("send", dead, "2");

        Outcome migrated = older.ok("queue", "migrate", dead, "--arg=x-delivery-limit=-1", "--force");

        assertThat(migrated.err()).contains("published over AMQP 1.0").doesNotContain("at the tail");
        assertThat(older.ok("receive", dead, "--count", "2", "-t", "60s").lines())
                .containsExactly("1", "2");
    }

    @Test
    void overAmqp091RefusalsDoNotUseUpAMessagesDeliveries() throws IOException {
        RabbitMq old = RabbitMq.node("4.0");
        String own = old.api().createVhost();
        try {
            Cli older = Cli.in(home).on(old.amqpUrl(own), old.api().url());
            older.ok("queue", "create", "from", "--arg=x-queue-type=quorum", "--arg=x-delivery-limit=4");
            older.ok("send", "from", "1", "-H", "x-opt-trace=1");

            for (int run = 0; run < 7; run++) {
                older.ok("wait", "--queue", "from", "--messages", "1");
                older.run("dump", "from", "--take").assertFailed(6);
            }

            assertThat(older.ok("receive", "from", "-t", "60s").lines()).containsExactly("1");
        } finally {
            old.api().deleteVhost(own);
        }
    }

    @Test
    void aTextValueOnATopicIsShownAsText() throws IOException {
        String topic = newName();
        try (Cli.Running subscriber = mqsh().start("subscribe", "topic://" + topic, "--count", "1")
                        .awaitListening();
                RawAmqp1 client = rawClient().attachSender(0, Addresses.ofExchange("amq.topic", topic))) {
            client.publish(0, RawAmqp1.message(new AmqpValue<>("news")));

            assertThat(subscriber.finish().assertOk().lines()).containsExactly("news");
        }
    }

    @Test
    void tlsVerifiesTheBroker() {
        String queue = newQueue();
        Cli secure = mqsh().on(
                        "amqp1s://guest:guest@localhost:" + rabbit.amqpsPort() + "/" + vhost,
                        rabbit.api().url());

        secure.run("send", queue, "x").assertFailed(5, "--ca-file");
        secure.ok("send", queue, "x", "--ca-file", rabbit.tls("ca.pem").toString());

        assertThat(drain(queue)).containsExactly("x");
    }
}
