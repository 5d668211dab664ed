package mqsh.cli.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtemisStompTest implements TopicContract, RequestReplyContract, JmsStompContract {
    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(EmbeddedArtemis.shared().url().replace("artemis:", "stomp:"));
    }

    @Override
    public ConnectionFactory factory() {
        return new ActiveMQConnectionFactory(
                "tcp://127.0.0.1:" + EmbeddedArtemis.shared().port(), EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Override
    public String newQueue() {
        return newName();
    }

    @Test
    void aQueueKeepsWhatIsNotTaken() {
        String queue = queueOf(5);
        assertThat(mqsh().ok("receive", queue, "--count", "2").lines()).isEqualTo(numbers(1, 2));
        assertThat(drain(queue)).isEqualTo(numbers(3, 5));
    }

    @Test
    void aQueueThatIsNamedAsATopicKeepsItsMessages() {
        String queue = queueOf(5);

        mqsh().run("subscribe", "topic://" + queue, "-n", "1").assertFailed(6, "is a queue");

        assertThat(drain(queue)).containsExactlyInAnyOrderElementsOf(numbers(1, 5));
    }

    @Test
    void aDuplicateIdDoesNotMakeAReplayVanish() {
        String queue = newQueue();
        mqsh().ok("send", queue, "1", "-H", "_AMQ_DUPL_ID=once");
        byte[] dump = mqsh().ok("dump", queue, "--take", "-n", "1").bytes();

        mqsh().withInput(dump).run("replay", "-", queue).assertFailed(7, "_AMQ_DUPL_ID", "--force");
        mqsh().withInput(dump).ok("replay", "-", queue, "--force");

        assertThat(mqsh().ok("receive", queue, "-t", "60s").lines()).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map    | {"a":1}
            map    | {"a":1,"b":2,"c":3}
            stream | [1,"a"]
            """)
    void aBodyThatStompCannotCarryIsNotTaken(String type, String body) {
        String queue = newQueue();
        Cli core = mqsh().on(EmbeddedArtemis.shared().url());
        core.ok("send", queue, body, "--body-type", type, "--create");

        mqsh().run("receive", queue, "-t", "60s").assertFailed(6, "without a body", "artemis://");

        assertThat(core.ok("receive", queue, "-t", "60s").lines()).containsExactly(body);
    }

    @Test
    void bytesThatAreNoneOrNulsAreABody() {
        String queue = newQueue();
        mqsh().ok("send", queue, "");
        mqsh().withInput(new byte[3]).ok("send", queue);
        mqsh().on(EmbeddedArtemis.shared().url()).withInput(new byte[4]).ok("send", queue, "--body-type", "bytes");

        assertThat(mqsh().ok("receive", queue, "-n", "3", "-o", "raw", "-t", "60s")
                        .bytes())
                .isEqualTo(new byte[7]);
    }

    /** The core API sets no routing type, so nothing shows that these messages are a queue's. */
    @Test
    void aQueueOfUnmarkedMessagesIsNotTakenForATopic() throws Exception {
        String queue = newName();
        Cli core = mqsh().on(EmbeddedArtemis.shared().url());
        core.ok("queue", "create", queue);
        try (Connection connection = new ActiveMQConnectionFactory(
                        "tcp://127.0.0.1:" + EmbeddedArtemis.shared().port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD)) {
            ClientSession session = ((ActiveMQSession) connection.createSession()).getCoreSession();
            for (String body : numbers(1, 3)) {
                session.createProducer(queue)
                        .send(session.createMessage(Message.BYTES_TYPE, true)
                                .writeBodyBufferBytes(body.getBytes(UTF_8)));
            }
        }

        mqsh().run("subscribe", "topic://" + queue, "--where", ".json == 3", "-n", "1")
                .assertFailed(6, "is a queue");

        assertThat(core.ok("receive", queue, "--all").lines()).isEqualTo(numbers(1, 3));
    }

    private static ActiveMQServer server() {
        return EmbeddedArtemis.shared().server();
    }

    private String created(UnaryOperator<QueueConfiguration> kind) throws Exception {
        String name = newName();
        server().createQueue(kind.apply(QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST)));
        return name;
    }

    private String under(AddressSettings settings) {
        String name = newName();
        server().getAddressSettingsRepository().addMatch(name, settings);
        return name;
    }

    @Test
    void aMoveIntoAQueueThatKeepsLessThanItConfirmsIsRefused() throws Exception {
        String from = produced(3);
        Map<String, String> reasons = Map.of(
                created(queue -> queue.setFilterString("n = 1")),
                "takes only messages with n = 1",
                created(queue -> queue.setLastValueKey("n")),
                "last-value",
                created(queue -> queue.setRingSize(1L)),
                "ring",
                created(queue -> queue.setPurgeOnNoConsumers(true)),
                "no consumer",
                under(new AddressSettings().setAddressFullMessagePolicy(AddressFullMessagePolicy.DROP)),
                "DROP",
                under(new AddressSettings().setDefaultLastValueQueue(true)),
                "last-value",
                under(new AddressSettings().setAutoCreateQueues(false)),
                "does not create",
                "tmp.*",
                "pattern",
                from + "::" + from,
                "both the source and the destination");

        reasons.forEach((to, reason) -> {
            Outcome outcome = mqsh().run("move", from, to);
            assertThat(outcome.status()).as(outcome.err()).isIn(2, 4, 6);
            assertThat(outcome.err()).contains(reason);
        });

        assertThat(consume(from, 3)).hasSize(3);
    }

    @Test
    void aMulticastQueueGetsAndGivesItsOwnMessages() throws Exception {
        String address = newName();
        String audit = created(queue -> queue.setAddress(address).setRoutingType(RoutingType.MULTICAST));
        String other = created(queue -> queue.setAddress(address).setRoutingType(RoutingType.MULTICAST));

        mqsh().ok("move", produced(2), address + "::" + audit, "--lossy");
        mqsh().ok("send", audit, "3");
        mqsh().run("send", address, "x").assertFailed(4, "an address with the queues");
        mqsh().run("receive", audit, "--selector", "n = 1").assertFailed(7, "--where");

        assertThat(drain(audit)).isEqualTo(numbers(1, 3));
        assertThat(drain(other)).isEmpty();
    }

    @Test
    void whatIsSentDiesAsTheApplicationsOwnWould() {
        String queue = under(new AddressSettings()
                .setMaxDeliveryAttempts(1)
                .setDeadLetterAddress(SimpleString.of("sorted"))
                .setAutoCreateDeadLetterResources(true));
        mqsh().ok("send", queue + "::" + queue, "x");

        application(jms -> {
            assertThat(jms.createConsumer(jms.createQueue(queue)).receive(30_000))
                    .isNotNull();
            jms.rollback();
            return queue;
        });

        await().atMost(Cli.PATIENCE).until(() -> server().locateQueue("DLQ." + queue) != null);
        assertThat(mqsh().ok("receive", "DLQ." + queue, "-t", "60s").lines()).containsExactly("x");
    }

    @Test
    void readingNeitherDeletesNorLeavesAQueue() throws Exception {
        String fragile = under(new AddressSettings().setAutoDeleteQueuesMessageCount(-1L));
        server().createQueue(QueueConfiguration.of(fragile)
                .setRoutingType(RoutingType.ANYCAST)
                .setAutoDelete(true));
        fill(fragile, 2);

        mqsh().run("receive", fragile).assertFailed(6, "last consumer");
        mqsh().run("receive", "#").assertFailed(2, "pattern");

        assertThat(server().locateQueue("#")).isNull();
    }

    @Test
    void aFilterLeavesTheRestUnmarked() throws Exception {
        String queue = produced(300);

        assertThat(mqsh().ok("receive", queue, "--where", ".json == 250", "-t", "60s")
                        .lines())
                .containsExactly("250");

        for (jakarta.jms.Message message : consume(queue, 299)) {
            assertThat(message.getJMSRedelivered()).isFalse();
        }
    }

    @Test
    void aLoginThatMayNotManageGetsTheCautiousRules() {
        try (EmbeddedArtemis own = EmbeddedArtemis.start("")) {
            own.server().getSecurityRepository().addMatch("activemq.management.#", Set.of());
            Cli mqsh = Cli.in(home).on(own.url().replace("artemis:", "stomp:"));
            mqsh.ok("send", "q", "x");

            mqsh.run("receive", "q").assertFailed(6, "cannot use activemq.management", "--force");
            mqsh.run("move", "q", "r").assertFailed(6, "cannot use activemq.management", "--force");

            assertThat(mqsh.ok("receive", "q", "--force", "-t", "60s").lines()).containsExactly("x");
        }
    }

    @Test
    void aPausedQueueIsNotTakenForAnEmptyOne() {
        String queue = produced(2);
        server().locateQueue(queue).pause();

        try (Cli.Running none = mqsh().start("expect", queue, "--none", "--selector", "n = 2", "-t", "100ms")) {
            mqsh().run("move", queue, newName()).assertFailed(6, "may be paused");
            none.finish().assertFailed(6);
        }
    }

    @Test
    void aFilterThatIsCutAgainAndAgainEndsInARefusal() throws Exception {
        String queue = produced(50);
        int status = 0;

        for (int run = 0; run < 10 && status != 6; run++) {
            try (Relay relay = new Relay(EmbeddedArtemis.shared().port(), Long.MAX_VALUE);
                    Cli.Running look = mqsh().on("stomp://admin:s3cret@127.0.0.1:" + relay.port())
                            .start("receive", queue, "--where", ".json == 0", "-t", "60s")) {
                await().atMost(Cli.PATIENCE)
                        .pollInterval(Duration.ofMillis(300))
                        .until(() ->
                                look.hasEnded() || server().locateQueue(queue).getDeliveringCount() == 50);
                relay.close();
                status = look.finish().status();
            }
            await().atMost(Cli.PATIENCE).until(() -> server().locateQueue(queue).getConsumerCount() == 0);
        }

        assertThat(status).isEqualTo(6);
        assertThat(consume(queue, 50)).hasSize(50);
    }
}
