package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Instant;
import java.util.List;
import mqsh.cli.contract.BrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;

/** Scheduled messages and the backlogs of applications' subscriptions, on a broker that has a scheduler. */
interface HeldBackContract extends BrokerUnderTest {
    /** Not started. */
    Connection application() throws JMSException;

    /** It holds the bodies 1, 2, ... with the header n, due in as many hours, and the ready message "now". */
    default String scheduled(int messages) {
        String queue = newName();
        for (int n = 1; n <= messages; n++) {
            mqsh().ok("send", queue, "" + n, "--delay", n + "h", "-H", "n:int=" + n, "--type", "reminder", "--create");
        }
        mqsh().ok("send", queue, "now");
        return queue;
    }

    /** Ready and scheduled. */
    default List<Long> counts(String queue) {
        JsonNode row = mqsh().ok("queue", "show", queue, "-o", "json").json();
        assertThat(row.path("messages").asLong())
                .isEqualTo(row.path("messages_ready").asLong()
                        + row.path("messages_scheduled").asLong());
        return List.of(
                row.path("messages_ready").asLong(),
                row.path("messages_scheduled").asLong());
    }

    @Test
    default void sendTellsTheIdThatAReaderSees() {
        String queue = newQueue();
        String id = mqsh().ok("send", queue, "x", "-o", "json")
                .json()
                .path("message_id")
                .asText();

        assertThat(id).startsWith("ID:");
        assertThat(mqsh().ok("receive", queue, "-o", "json")
                        .json()
                        .at("/properties/message_id")
                        .asText())
                .isEqualTo(id);
    }

    @Test
    default void aDelayedMessageArrivesNoSoonerThanItIsDue() {
        String queue = newQueue();
        long start = System.currentTimeMillis();
        mqsh().ok("send", queue, "x", "--delay", "700ms");

        assertThat(mqsh().ok("receive", queue, "-t", "60s").lines()).containsExactly("x");
        assertThat(System.currentTimeMillis() - start).isGreaterThanOrEqualTo(700);
        mqsh().run("send", queue, "x", "--delay", "soon").assertFailed(2, "--delay");
        mqsh().run("send", queue, "x", "--delay", "forever").assertFailed(2, "--delay");
    }

    @Test
    default void aLookShowsOnlyThatQueuesScheduledMessagesAndChangesNothing() {
        scheduled(1);
        String queue = scheduled(3);

        List<JsonNode> shown =
                mqsh().ok("peek", queue, "--scheduled", "-o", "json").jsonLines();

        assertThat(shown)
                .extracting(message -> message.at("/headers/n").asInt())
                .containsExactly(1, 2, 3);
        assertThat(Instant.parse(shown.get(1).at("/headers/mqsh_scheduled_for").asText()))
                .isBetween(Instant.now().plusSeconds(6600), Instant.now().plusSeconds(7201));
        assertThat(mqsh().ok("peek", queue, "--scheduled", "--selector", "n > 1", "-o", "json")
                        .lines())
                .hasSize(2);
        assertThat(counts(queue)).containsExactly(1L, 3L);
        assertThat(mqsh().ok("peek", queue).lines()).containsExactly("now");
        mqsh().run("peek", newName(), "--scheduled").assertFailed(4);
    }

    @Test
    default void takingTouchesOnlyWhatIsAskedFor() {
        String queue = scheduled(4);

        assertThat(mqsh().ok("receive", queue, "--scheduled").lines()).containsExactly("1");
        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all", "--selector", "n = 3")
                        .lines())
                .containsExactly("3");
        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all", "--where", ".json == 4", "--force")
                        .lines())
                .containsExactly("4");
        assertThat(counts(queue)).containsExactly(1L, 1L);
        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all").lines()).containsExactly("2");
        mqsh().run("receive", queue, "--scheduled", "-t", "1ms").assertFailed(3);
        assertThat(mqsh().ok("queue", "list").out()).doesNotContain(queue + ".");
    }

    @Test
    default void whatCouldNotBeWrittenOrSentStaysScheduled() {
        String queue = scheduled(2);

        mqsh().withOutput(out -> Streams.failing("No space left on device"))
                .run("receive", queue, "--scheduled", "--all")
                .assertFailed(70);
        mqsh().run("move", queue, newName(), "--scheduled").assertFailed(4);

        assertThat(counts(queue)).containsExactly(1L, 2L);
        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all").lines()).containsExactly("1", "2");
    }

    @Test
    default void aMoveDeliversNowAndPastTheQueuesConsumer() throws JMSException {
        String queue = scheduled(3);
        String other = newQueue();
        try (Connection connection = application()) {
            connection.start();
            Session session = connection.createSession();
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            assertThat(consumer.receive(60_000).getBody(String.class)).isEqualTo("now");

            mqsh().ok("move", queue, other, "--scheduled", "-n", "2");
            mqsh().ok("move", queue, queue, "--scheduled");

            TextMessage released = (TextMessage) consumer.receive(60_000);
            assertThat(released.getText()).isEqualTo("3");
            assertThat(released.getJMSType()).isEqualTo("reminder");
            assertThat(released.getObjectProperty("n")).isEqualTo(3);
            assertThat(released.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        }
        assertThat(drain(other)).containsExactly("1", "2");
        assertThat(mqsh().ok("peek", queue, "--scheduled").lines()).isEmpty();
    }

    @Test
    default void aDumpIsScheduledAgainByReplay() {
        String queue = scheduled(2);

        mqsh().ok("dump", queue, "later.jsonl", "--scheduled", "--take");
        assertThat(counts(queue)).containsExactly(1L, 0L);
        mqsh().ok("replay", "later.jsonl");

        assertThat(counts(queue)).containsExactly(1L, 2L);
    }

    /** An application's subscription "audit", with a selector and noLocal, that holds 1, 2 and 3. */
    default void subscribe(String topic, String client) throws JMSException {
        try (Connection connection = application()) {
            connection.setClientID(client);
            Session session = connection.createSession();
            session.createDurableSubscriber(session.createTopic(topic), "audit", "region = 'eu'", true)
                    .close();
        }
        mqsh().ok("send", "topic://" + topic, "{{seq}}", "--template", "-n", "3", "-H", "region=eu");
    }

    @Test
    default void anApplicationsBacklogIsReachedByItsNameAndKeepsItsDefinition() throws JMSException {
        String client = newName();
        String topic = "topic://" + client;
        subscribe(client, client);

        assertThat(mqsh().ok("peek", topic, "--durable", "audit").lines()).containsExactly("1", "2", "3");
        assertThat(mqsh().ok("dump", topic, "--durable", "audit", "--force").lines())
                .hasSize(3);
        mqsh().run("peek", topic, "--durable", "audit", "--selector", "n = 1", "--force")
                .assertFailed(6, "region = 'eu'");
        mqsh().run("receive", topic, "--durable", "audit", "--selector", "n = 1", "--force")
                .assertFailed(6, "region = 'eu'");
        mqsh().run("peek", topic + "x", "--durable", "audit", "--client-id", client, "--force")
                .assertFailed(6, "is on topic");
        assertThat(mqsh().ok("receive", topic, "--durable", "audit", "--client-id", client, "--force")
                        .lines())
                .containsExactly("1");
        String queue = newQueue();
        mqsh().ok("move", topic, queue, "--durable", "audit", "-n", "1");
        assertThat(drain(queue)).containsExactly("2");

        mqsh().ok("send", topic, "elsewhere", "-H", "region=us");
        assertThat(mqsh().ok("receive", topic, "--durable", "audit", "--all").lines())
                .containsExactly("3");
    }

    @Test
    default void completionKnowsTopicsSubscriptionsAndTheirClients() throws JMSException {
        String topic = newQueue() + "t";
        subscribe(topic, topic + "c");

        // Completion gives nothing while a broker is slow.
        await().atMost(Cli.PATIENCE).untilAsserted(() -> {
            assertThat(completed("destination", "peek"))
                    .contains("topic://" + topic, topic.substring(0, topic.length() - 1));
            assertThat(completed("subscription", "topic://" + topic)).containsExactly("audit");
            assertThat(completed("client", "topic://" + topic)).containsExactly(topic + "c");
        });
        assertThat(mqsh().ok("completion", "bash").out())
                .contains(
                        "/peek|0|destination|",
                        "/peek|--durable|subscription|",
                        "/topic/show|0|topic|",
                        "/topic/unsubscribe|0|subscription|",
                        "/queue/show|0|queue|");
    }

    private List<String> completed(String kind, String word) {
        return mqsh().ok("completion", "bash", "--names", kind, "--", word).lines();
    }

    @Test
    default void twoSubscriptionsOfOneNameNeedTheirClientId() throws JMSException {
        String topic = newName();
        subscribe(topic, topic + "a");
        subscribe(topic, topic + "b");

        mqsh().run("receive", "topic://" + topic, "--durable", "audit")
                .assertFailed(2, topic + "a, " + topic + "b", "--client-id");
        assertThat(mqsh().ok("peek", "topic://" + topic, "--durable", "audit", "--client-id", topic + "a")
                        .lines())
                .hasSize(6);
    }

    @Test
    default void aMistypedSubscriptionIsNotCreatedAndProvesNothing() throws JMSException {
        String client = newName();
        String topic = "topic://" + client;
        subscribe(client, client);

        mqsh().run("expect", topic, "--durable", "other", "--none", "-t", "1ms", "--force")
                .assertFailed(4, "no durable subscription", "--create");
        mqsh().run("expect", topic, "--durable", "audti", "-t", "1ms").assertFailed(4, "Did you mean", "'audit'");
        mqsh().run("receive", topic + "x", "--durable", "audit", "-t", "1ms")
                .assertFailed(4, "Did you mean", "topic '" + client + "'");
        mqsh().run("receive", topic, "--durable", "audit", "--client-id", client + "x", "-t", "1ms")
                .assertFailed(4, "Did you mean", "client '" + client + "'");
        mqsh().run(
                        "expect",
                        topic,
                        "--durable",
                        "audit",
                        "--client-id",
                        client,
                        "--selector",
                        "n = 1",
                        "--none",
                        "--force")
                .assertFailed(6, "would drop its 3 messages");
        mqsh().run("expect", topic, "--durable", "audit", "--none", "-t", "60s").assertFailed(1);
        assertThat(mqsh().ok("topic", "show", client, "-o", "json").json()).hasSize(1);

        assertThat(mqsh().ok("expect", topic, "--durable", client, "--none", "-t", "1ms", "--create")
                        .err())
                .contains("creating the durable subscription");
        mqsh().ok("expect", topic, "--durable", client, "--none", "-t", "1ms");
    }

    @Test
    default void noAbsenceIsClaimedOfASubscriptionThatItsApplicationReads() throws JMSException {
        String topic = newName();
        try (Connection connection = application()) {
            connection.setClientID(topic);
            Session session = connection.createSession();
            session.createDurableSubscriber(session.createTopic(topic), "audit");

            mqsh().run("expect", "topic://" + topic, "--durable", "audit", "--none", "-t", "1ms")
                    .assertFailed(6);
        }
    }
}
