package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import org.apache.activemq.artemis.core.server.ServerConsumer;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtemisHeldBackTest implements HeldBackContract {
    private final EmbeddedArtemis broker = EmbeddedArtemis.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url());
    }

    @Override
    public Connection application() throws JMSException {
        return new ActiveMQConnectionFactory("tcp://127.0.0.1:" + broker.port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Test
    void whatNeedsTheBodiesOfMessagesThatStayNeedsForce() {
        String queue = scheduled(2);
        String other = newQueue();

        Outcome look = mqsh().ok("peek", queue, "--scheduled", "-o", "json");
        assertThat(look.err()).contains("without their bodies");
        assertThat(mqsh().withInput(look.out()).run("replay", "-", other).status())
                .isNotZero();
        mqsh().run("dump", queue, "--scheduled").assertFailed(6, "--force");
        mqsh().run("copy", queue, other, "--scheduled").assertFailed(6, "--force");
        mqsh().run("peek", queue, "--scheduled", "--where", ".json == 1").assertFailed(6, "--selector");
        mqsh().run("peek", queue, "--scheduled", "--selector", "type = 'a'").assertFailed(7, "'type'");

        assertThat(mqsh().ok("peek", queue, "--scheduled", "--force").lines()).containsExactly("1", "2");
        assertThat(counts(queue)).containsExactly(1L, 2L);
        assertThat(counts(other)).containsExactly(0L, 0L);
    }

    @Test
    void whatALostConnectionLeavesInTransitIsPutBackByTheNextRun() throws Exception {
        String queue = scheduled(2);
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        Cli.Running taking = mqsh().withOutput(
                        out -> Streams.stalling(Streams.failing("No space left on device"), stalled, release))
                .start("receive", queue, "--scheduled");
        stalled.await();
        mqsh().run("receive", queue, "--scheduled").assertFailed(6, "another command");

        var transit = broker.server().locateQueue(queue + ".mqsh-in-transit");
        var consumer = (ServerConsumer) transit.getConsumers().iterator().next();
        broker.server()
                .getActiveMQServerControl()
                .closeConnectionWithID(consumer.getConnectionID().toString());
        await().atMost(Cli.PATIENCE).until(() -> transit.getConsumerCount() == 0 && transit.getDeliveringCount() == 0);
        release.countDown();

        assertThat(taking.finish().err()).contains(queue + ".mqsh-in-transit");
        assertThat(mqsh().ok("peek", queue, "--scheduled").err()).contains("holds 1 more");
        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all").lines()).containsExactly("1", "2");
        assertThat(counts(queue)).containsExactly(1L, 0L);
    }

    @Test
    void aLargeMessageKeepsItsBodyAndItsTimeToLiveCountsFromWhenItIsDue() {
        String queue = newQueue();
        String body = "x".repeat(300_000);
        mqsh().ok("send", queue, body, "--delay", "1h", "--ttl", "1h");

        JsonNode taken =
                mqsh().ok("receive", queue, "--scheduled", "-o", "json").json();

        assertThat(taken.path("body").asText()).isEqualTo(body);
        assertThat(taken.at("/properties/expiration").asLong()).isGreaterThan(3_600_000);
        assertThat(taken.path("headers").toString()).doesNotContain("_AMQ_ORIG");
    }

    @Test
    void aSharedSubscriptionIsReadBesideItsApplication() throws JMSException {
        String topic = newName();
        String name = "shop.Audit." + topic;
        try (Connection connection = application()) {
            Session session = connection.createSession();
            session.createSharedDurableConsumer(session.createTopic(topic), name, "JMSPriority > 3")
                    .close();
            mqsh().ok("send", "topic://" + topic, "now");
            mqsh().ok("send", "topic://" + topic, "later", "--delay", "1h");

            assertThat(mqsh().ok("receive", "topic://" + topic, "--durable", name, "--scheduled")
                            .lines())
                    .containsExactly("later");
            assertThat(mqsh().ok("receive", "topic://" + topic, "--durable", name)
                            .lines())
                    .containsExactly("now");
        }
    }
}
