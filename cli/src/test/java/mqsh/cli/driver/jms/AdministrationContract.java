package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The same administration on ActiveMQ and on Artemis. Each class has a broker of its own, since it reads the whole. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AdministrationContract {
    protected Cli mqsh;

    /** Of the vendor's own client, and not yet started. */
    abstract Connection connect() throws JMSException;

    protected List<String> raw(String line) {
        return mqsh.ok((line + " -o raw").split(" ")).lines();
    }

    protected static void eventually(Runnable assertion) {
        await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(assertion::run);
    }

    /** A durable subscription whose client has left. */
    protected void subscribe(String topic, String name, String selector) throws JMSException {
        try (Connection connection = connect()) {
            connection.setClientID(name);
            Session session = connection.createSession();
            session.createDurableSubscriber(session.createTopic(topic), name, selector, false)
                    .close();
        }
    }

    @Test
    void statusAndCheckCountTheQueues() {
        mqsh.ok("send", "deep", "x", "--create", "--count", "3");
        eventually(() ->
                mqsh.run("check", "--queue", "dee?", "--max-messages", "2").assertFailed(1, "'deep' has 3 messages"));
        mqsh.ok("check", "--queue", "deep", "--max-messages", "3", "--min-version", "2", "--min-nodes", "1");
        mqsh.run("check", "--checks", "partitions").assertFailed(7, "does not tell");

        JsonNode status = mqsh.ok("status", "-o", "json").json();
        assertThat(status.path("version").asText()).matches("\\d+\\.\\d+.*");
        assertThat(status.at("/totals/messages").asInt()).isGreaterThanOrEqualTo(3);
        assertThat(status.at("/nodes/0/running").asBoolean()).isTrue();
    }

    @Test
    void theHolderOfAMessageIsFoundAndClosed() throws JMSException {
        mqsh.ok("send", "held", "x", "--create", "--count", "2");
        Connection connection = connect();
        connection.setClientID("holder");
        connection.start();
        Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        assertThat(session.createConsumer(session.createQueue("held")).receive(Cli.PATIENCE.toMillis()))
                .isNotNull();
        session.createProducer(session.createTemporaryQueue()).send(session.createTextMessage("reply"));

        eventually(() -> assertThat(raw("consumer list --queue held --columns client_id,messages_unacknowledged"))
                .containsExactly("holder\t2"));
        List<String> names = raw("consumer list --queue held --columns channel_details.connection_name");
        assertThat(raw("connection list --pattern holder")).isEqualTo(names);
        eventually(
                () -> mqsh.run("check", "--queue", "held", "--max-unacked", "1").assertFailed(1, "2 unacknowledged"));
        mqsh.run("consumer", "list", "--queue", "hled").assertFailed(4, "Did you mean 'held'?");
        eventually(() -> assertThat(mqsh.ok("connection", "close", names.get(0), "--dry-run")
                        .err())
                .contains("1 message"));
        mqsh.run("connection", "close", names.get(0)).assertFailed(6, "1 message", "--force");

        mqsh.ok("connection", "close", names.get(0), "--force");

        eventually(() -> assertThat(raw("consumer list --queue held")).isEmpty());
        assertThat(mqsh.ok("receive", "held", "--count", "2", "--timeout", "1m").lines())
                .hasSize(2);
        closeAfterLoss(connection);
    }

    private static void closeAfterLoss(Connection connection) {
        try {
            connection.close();
        } catch (JMSException lost) {
            // The broker has closed it, which the client may or may not have noticed.
        }
    }

    @Test
    void aPausedQueueTakesMessagesAndDeliversNone() throws JMSException {
        mqsh.ok("queue", "create", "paused");
        mqsh.ok("queue", "pause", "paused");
        mqsh.run("queue", "pause", "puased").assertFailed(4, "Did you mean 'paused'?");
        try (Connection connection = connect()) {
            connection.start();
            Session session = connection.createSession();
            MessageConsumer consumer = session.createConsumer(session.createQueue("paused"));
            mqsh.ok("send", "paused", "x");
            assertThat(consumer.receive(100)).isNull();
            assertThat(mqsh.run("check", "--queue", "paused", "-o", "nagios").out())
                    .startsWith("WARNING - ");

            mqsh.ok("queue", "resume", "--where", ".state == \"paused\"", "--force");

            assertThat(consumer.receive(Cli.PATIENCE.toMillis())).isNotNull();
        }
    }

    @Test
    void aTopicIsCreatedPurgedAndDeleted() throws JMSException {
        mqsh.ok("topic", "create", "news");
        mqsh.ok("topic", "create", "topic://news");
        subscribe("news", "all", null);
        subscribe("news", "eu", "region = 'eu'");
        mqsh.ok("send", "topic://news", "x", "--count", "2");
        mqsh.ok("send", "topic://news", "x", "-H", "region=eu");
        eventually(() -> assertThat(raw("topic list --pattern news --columns messages,consumers"))
                .containsExactly("4\t0"));

        mqsh.run("topic", "purge", "news").assertFailed(6, "4 messages in 2 subscriptions");
        assertThat(mqsh.ok("topic", "purge", "news", "--force").err()).contains("Purged 4 messages");
        eventually(() -> assertThat(raw("topic show news --sort name --columns name,messages,active,selector"))
                .containsExactly("all\t0\tfalse\t", "eu\t0\tfalse\tregion = 'eu'"));

        mqsh.run("topic", "delete", "news").assertFailed(6, "2 subscriptions");
        mqsh.ok("topic", "delete", "--pattern", "new?", "--force");
        assertThat(raw("topic list")).doesNotContain("news");
        mqsh.run("topic", "delete", "news").assertFailed(4, "no topic 'news'");
        mqsh.ok("topic", "delete", "news", "--if-exists");
    }

    @Test
    void aQueueOutlivesTheTopicOfItsName() {
        mqsh.ok("send", "twin", "kept", "--create");
        mqsh.ok("topic", "create", "twin");
        mqsh.ok("topic", "purge", "twin");
        mqsh.ok("topic", "delete", "twin");

        assertThat(raw("topic list")).doesNotContain("twin");
        assertThat(mqsh.ok("receive", "twin", "--timeout", "1m").lines()).containsExactly("kept");
    }
}
