package mqsh.cli.driver.amqp1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.testing.RawAmqp1;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class Amqp1OnArtemisTest implements Amqp1Contract {
    private final EmbeddedArtemis broker = EmbeddedArtemis.shared();
    private Path home;

    @BeforeAll
    void keepHome(@TempDir Path folder) {
        home = folder;
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url().replace("artemis:", "amqp1:"));
    }

    @Override
    public String newQueue() {
        return queue(configuration -> configuration);
    }

    private String queue(UnaryOperator<QueueConfiguration> changes) {
        String name = newName();
        try {
            broker.server()
                    .createQueue(changes.apply(QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST)));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        return name;
    }

    @Override
    public RawAmqp1 rawClient() throws IOException {
        return RawAmqp1.open(broker.port(), "/", EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD, Integer.MAX_VALUE);
    }

    @Override
    public String addressOf(String queue) {
        return queue;
    }

    @Test
    void whatAQueueWouldDropStaysInItsSource() {
        String from = queueOf(2);

        mqsh().run("move", from, queue(ring -> ring.setRingSize(1L))).assertFailed(6, "ring");
        mqsh().run("move", from, queue(picky -> picky.setFilterString("color = 'red'")))
                .assertFailed(6, "takes only messages with");
        mqsh().run("receive", queue(shy -> shy.setPurgeOnNoConsumers(true))).assertFailed(6, "auto-delete");

        assertThat(drain(from)).isEqualTo(numbers(1, 2));
    }

    @Test
    void aSubjectThatCannotBeTheTypeIsShownAndNotDropped() throws IOException {
        String tooLong = "s".repeat(256);
        String from = queueWith(List.of(
                RawAmqp1.message(new Properties().setSubject("order"), new AmqpValue<>(Map.of("id", 1))),
                RawAmqp1.message(new Properties().setSubject(tooLong), new AmqpValue<>("text"))));
        String moved = newQueue();

        mqsh().ok("move", from, moved);

        assertThat(mqsh().ok("peek", moved, "--format", "{{.protocol_fields.amqp1.subject}}")
                        .lines())
                .containsExactly("order", tooLong);
        mqsh().run("move", moved, from, "--to-url", broker.url()).assertFailed(7, "cannot carry the subject");
    }

    @Test
    void aSelectorTakesOnlyWhatItMatches() {
        String queue = newQueue();
        for (int n = 1; n <= 4; n++) {
            mqsh().ok("send", queue, "" + n, "-H", "n:int=" + n);
        }

        assertThat(mqsh().ok("peek", queue, "--selector", "n > 2").lines()).containsExactly("3", "4");
        assertThat(mqsh().ok("receive", queue, "--all", "--selector", "n = 2 OR n = 4")
                        .lines())
                .containsExactly("2", "4");
        mqsh().run("receive", queue, "--selector", "n = = 2").assertFailed(6);
        assertThat(drain(queue)).containsExactly("1", "3");
    }

    @Test
    void aDurableSubscriptionKeepsMessagesWhileNobodyListens() {
        String topic = "topic://" + newName();
        String name = newName();
        mqsh().run("peek", topic, "--durable", name).assertFailed(4, name);
        try (Cli.Running first = mqsh().start("subscribe", topic, "--durable", name, "--selector", "n > 1")
                .awaitListening()) {
            first.interrupt().assertOk();
        }
        for (int n = 1; n <= 3; n++) {
            mqsh().ok("send", topic, "" + n, "-H", "n:int=" + n);
        }

        mqsh().run("receive", "topic://" + newName(), "--durable", name).assertFailed(6, "is on topic");
        mqsh().run("receive", topic, "--durable", name, "--selector", "n > 2", "--all")
                .assertFailed(6, "n > 1");
        assertThat(mqsh().on(broker.url()).ok("peek", topic, "--durable", name).lines())
                .containsExactly("2", "3");
        assertThat(mqsh().ok("peek", topic, "--durable", name).lines()).containsExactly("2", "3");
        assertThat(mqsh().ok("receive", topic, "--durable", name, "--all").lines())
                .containsExactly("2", "3");
        mqsh().ok("topic", "unsubscribe", name, "--force");
        mqsh().run("dump", topic, "--durable", name).assertFailed(4, name);
    }

    @Test
    void aMessageThatTheBrokerCouldTakeForADuplicateIsNotMoved() {
        String from = newQueue();
        mqsh().ok("send", from, "1", "-H", "_AMQ_DUPL_ID=" + newName());

        mqsh().run("move", from, newQueue()).assertFailed(7, "_AMQ_DUPL_ID");
        assertThat(drain(from)).containsExactly("1");
    }

    @Test
    void aFilterCostsWhatItPassesOverNoAttempt() {
        String queue = queueOf(3);

        assertThat(mqsh().ok("receive", queue, "--all", "--where", ".json == 3").lines())
                .containsExactly("3");

        assertThat(mqsh().ok("receive", queue, "--all", "--format", "{{.body}} {{.redelivered}}")
                        .lines())
                .containsExactly("1 false", "2 false");
    }

    @Test
    void aQueueOnAnotherAddressIsReachedByItsOwnName() {
        String address = newName();
        String one = queue(first -> first.setAddress(address).setRoutingType(RoutingType.MULTICAST));
        String two = queue(second -> second.setAddress(address).setRoutingType(RoutingType.MULTICAST));

        assertThat(mqsh().ok("peek", fill(one, 2)).lines()).isEqualTo(numbers(1, 2));

        assertThat(drain(one)).isEqualTo(numbers(1, 2));
        assertThat(drain(two)).isEmpty();
    }

    @Test
    void jmsSeesTextAsTextAndADelayAsASchedule() {
        String queue = newQueue();
        Cli jms = mqsh().on(broker.url());

        mqsh().ok("send", queue, "later", "--delay", "1h");
        mqsh().ok("send", queue, "now", "--type", "order", "-H", "x-tenant=acme");

        assertThat(jms.ok(
                                "receive",
                                queue,
                                "--all",
                                "--format",
                                "{{.body}} {{.properties.type}} {{.headers[\"x-tenant\"]}}")
                        .lines())
                .containsExactly("now order acme");
        assertThat(broker.server().locateQueue(queue).getScheduledCount()).isEqualTo(1);
    }

    @Test
    void aDeadLetterIsRetriedIntoItsQueue() throws IOException {
        String queue = queueOf(1);
        String dead = newQueue();
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(queue, new AddressSettings().setDeadLetterAddress(SimpleString.of(dead)));
        try (RawAmqp1 client = rawClient()) {
            client.send(RawAmqp1.receiver(0, queue)).expect(Attach.class);
            client.send(RawAmqp1.flow(0, 0, 1)).nextPastFlows();
            client.send(RawAmqp1.disposition(0, new Rejected())).detach(0);
        }
        await().atMost(Cli.PATIENCE)
                .until(() -> broker.server().locateQueue(dead).getMessageCount() == 1);

        mqsh().ok("dead-letters", "retry", dead);

        assertThat(drain(queue)).containsExactly("1");
    }
}
