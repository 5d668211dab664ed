package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The brokers are this class's own, since it needs their dead-letter queues to itself. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JmsIncidentTest {
    private final EmbeddedActiveMq activeMq = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {});
    private final EmbeddedArtemis artemis = EmbeddedArtemis.start("");

    @TempDir
    Path home;

    @AfterAll
    void stop() {
        activeMq.close();
        artemis.close();
    }

    private Cli on(String broker) {
        return broker.equals("activemq")
                ? Cli.in(home).on(activeMq.url(), activeMq.api())
                : Cli.in(home).on(artemis.url());
    }

    private Cli overStomp(String broker) {
        return on(broker)
                .on("stomp://admin:s3cret@127.0.0.1:"
                        + (broker.equals("activemq") ? activeMq.stompPort() : artemis.port()));
    }

    /** Fails on the queue's message until the broker gives it up, and returns the queue that it is in then. */
    private String giveUp(String broker, String queue) throws JMSException {
        String dead = broker.equals("activemq") ? "ActiveMQ.DLQ" : EmbeddedArtemis.DEAD_LETTERS;
        ConnectionFactory factory = broker.equals("activemq")
                ? new ActiveMQConnectionFactory(activeMq.openWireUrl() + "?jms.redeliveryPolicy.maximumRedeliveries=0")
                : new org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory(
                        "tcp://127.0.0.1:" + artemis.port() + "?useEpoll=false");
        try (Connection connection = factory.createConnection("admin", "s3cret")) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            await().atMost(Cli.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        boolean got = consumer.receive(100) != null;
                        session.rollback();
                        return !got && !on(broker).run("peek", dead).out().isEmpty();
                    });
        }
        return dead;
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void aDeadLetterHasAnAgeAndIsRetriedOverEitherProtocol(String broker) throws JMSException {
        Cli mqsh = on(broker);
        Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        mqsh.ok("send", "work", "1", "--create");
        String dead = giveUp(broker, "work");

        JsonNode row =
                mqsh.ok("dead-letters", "list", dead, "-o", "json").json().get(0);
        assertThat(row.path("queue").asText()).isEqualTo("work");
        assertThat(Instant.parse(row.path("oldest").asText())).isBetween(start, Instant.now());
        mqsh.ok("dead-letters", "retry", dead);
        giveUp(broker, "work");
        overStomp(broker).ok("dead-letters", "retry", dead);

        assertThat(mqsh.ok("receive", "work", "--all").lines()).containsExactly("1");
        assertThat(mqsh.ok("peek", dead).lines()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void aTransformKeepsTypesAndLeavesWhatItFailsOn(String broker) {
        Cli mqsh = on(broker);
        mqsh.ok("queue", "create", "mended");
        mqsh.withInput("""
                        {"body":"no JSON"}
                        {"headers":{"n":1,"x-jms-body":"map","x-jms-body-types":{"a":"short"}},"header_types":{"n":"int"},"body":"{\\"a\\":1}"}
                        """).ok("replay", "-", "broken", "--create");
        String transform = ".json.a += 1 | .headers.n += 1";

        assertThat(mqsh.run("move", "broken", "mended", "--transform", transform, "--dry-run")
                        .assertFailed(2)
                        .out())
                .contains("{\"a\":2}");
        mqsh.run("move", "broken", "mended", "--transform", transform).assertFailed(2, "left 1 message");
        overStomp(broker).ok("move", "broken", "mended", "--transform", ".body |= ascii_upcase");

        List<JsonNode> mended =
                mqsh.ok("receive", "mended", "--all", "-o", "json").jsonLines();
        assertThat(mended).extracting(message -> message.path("body").asText()).containsExactly("{\"a\":2}", "NO JSON");
        assertThat(Stream.of("/headers/n", "/header_types/n", "/headers/x-jms-body-types/a")
                        .map(path -> mended.get(0).at(path).asText()))
                .containsExactly("2", "int", "short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void aDryRunCreatesNoQueueAndNoticesWhatJmsCannotCarry(String broker) {
        Cli mqsh = on(broker);
        List<Cli> protocols = new ArrayList<>(List.of(mqsh, overStomp(broker)));
        if (broker.equals("artemis")) {
            protocols.add(mqsh.on("amqp1://admin:s3cret@127.0.0.1:" + artemis.port()));
        }

        for (Cli over : protocols) {
            over.withInput("{\"body\":\"1\"}").ok("replay", "-", "never", "--create", "--dry-run");
        }
        if (broker.equals("artemis")) {
            mqsh.withInput("{\"headers\":{\"nested\":[{\"a\":1}]},\"body\":\"1\"}")
                    .run("replay", "-", "never", "--create", "--dry-run")
                    .assertFailed(7, "nested");
        }

        mqsh.run("peek", "never").assertFailed(4);
    }

    @Test
    void activeMqTellsWhenAMessageDied() throws JMSException {
        Cli mqsh = on("activemq");
        mqsh.withInput("{\"properties\":{\"delivery_mode\":2,\"timestamp\":1000000000},\"body\":\"old\"}")
                .ok("replay", "-", "late", "--create");
        Instant sent = Instant.now();
        String dead = giveUp("activemq", "late");

        JsonNode message = mqsh.ok("receive", dead, "-o", "json").json();

        assertThat(message.at("/headers/mqsh_dead_lettered_at").asLong()).isGreaterThanOrEqualTo(sent.toEpochMilli());
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void aFrameworksFailuresAreCountedAndRetried(String broker) {
        Cli mqsh = on(broker);
        mqsh.ok("queue", "create", "orders");
        mqsh.ok(
                "send",
                "orders_error",
                "{\"n\":{{seq}}}",
                "--template",
                "-n",
                "3",
                "--create",
                "-H",
                "MT-Reason=fault",
                "-H",
                "MT-Fault-InputAddress=activemq://mq/orders");

        assertThat(mqsh.ok("peek", "orders_error", "--by", ".json.n > 1", "-o", "json")
                        .json())
                .hasToString("[{\"value\":true,\"messages\":2},{\"value\":false,\"messages\":1}]");
        mqsh.ok("dead-letters", "retry", "orders_error");

        assertThat(mqsh.ok("receive", "orders", "--all", "--format", "{{.body}} {{.headers[\"MT-Reason\"]}}")
                        .lines())
                .containsExactly("{\"n\":1} null", "{\"n\":2} null", "{\"n\":3} null");
    }
}
