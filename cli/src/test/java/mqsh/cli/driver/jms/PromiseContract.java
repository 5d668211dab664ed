package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is lost and nothing is overlooked on the bundled brokers, as an application on the vendor's own client sees it. */
interface PromiseContract extends BundledContract {
    /** On a client with the vendor's default settings. */
    Connection application() throws JMSException;

    /** Holds back or releases a queue's deliveries. */
    void pause(String queue, boolean paused) throws Exception;

    default Cli through(Relay relay) {
        return mqsh().with("MQSH_URL", url().replace(":" + port(), ":" + relay.port()));
    }

    /** What a transacted application is given, which the queue's depth does not show. */
    default List<String> consumed(String queue) throws JMSException {
        List<String> bodies = new ArrayList<>();
        try (Connection connection = application()) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            await().atMost(Cli.PATIENCE)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .until(() -> {
                        for (Message message; (message = consumer.receive(100)) != null; ) {
                            bodies.add(message.getBody(String.class));
                        }
                        session.commit();
                        return shown(queue).path("messages").asInt() == 0;
                    });
        }
        return bodies;
    }

    default String withNeedleBehind(int hay) {
        String queue = queueOf(hay);
        mqsh().ok("send", queue, "\"needle\"", "-H", "wanted:bool=true");
        return queue;
    }

    @Test
    default void aFirstMessageThatNeverGetsThroughIsNotWornOut() throws Exception {
        String queue = newQueue();
        String body = "é".repeat(40_000);
        mqsh().ok("send", queue, body, "--transient");
        for (int run = 0; run < 12; run++) {
            try (Relay relay = new Relay(port(), 130_000)) {
                assertThat(through(relay).run("receive", queue).status()).isIn(5, 6);
            }
            await().atMost(Cli.PATIENCE)
                    .until(() -> shown(queue).path("consumers").asInt() == 0);
        }

        mqsh().run("receive", queue).assertFailed(6, "has failed", "--force");
        assertThat(consumed(queue)).containsExactly(body);
    }

    @Test
    default void aFilterOrASelectorReachesTheEndOfADeepQueue() {
        String to = newQueue();
        for (String[] filter :
                List.of(new String[] {"--where", ".json == \"needle\""}, new String[] {"--selector", "wanted"})) {
            mqsh().ok("move", withNeedleBehind(1200), to, filter[0], filter[1]);
            mqsh().ok("move", withNeedleBehind(450), to, "-n", "1", filter[0], filter[1]);
            assertThat(drain(to)).hasSize(2);
            assertThat(mqsh().ok("peek", withNeedleBehind(450), filter[0], filter[1])
                            .lines())
                    .hasSize(1);
            assertThat(mqsh().ok("receive", withNeedleBehind(450), "-t", "60s", filter[0], filter[1])
                            .lines())
                    .hasSize(1);
            mqsh().run("expect", withNeedleBehind(450), "--none", "-t", "1ms", filter[0], filter[1])
                    .assertFailed(1, "one arrived");
            mqsh().ok("expect", queueOf(450), "--none", "-t", "1ms", filter[0], filter[1]);
        }
    }

    @Test
    default void aPausedQueueIsNeitherEmptyNorAPass() throws Exception {
        String queue = withNeedleBehind(2);
        String other = withNeedleBehind(2);
        pause(queue, true);
        pause(other, true);
        try (Cli.Running move = mqsh().start("move", queue, newQueue());
                Cli.Running expect = mqsh().start("expect", other, "--none", "--selector", "wanted", "-t", "1ms")) {
            move.finish().assertFailed(6, "paused");
            assertThat(expect.finish().status()).isIn(1, 6);
        }
        pause(queue, false);
        assertThat(consumed(queue)).hasSize(3);
    }

    @Test
    default void absenceIsNotAssertedBesideAnotherConsumer() {
        String queue = newQueue();
        client(session -> {
            session.createConsumer(session.createQueue(queue));
            return mqsh().run("expect", queue, "--none", "-t", "1ms").assertFailed(6, "consumer");
        });
    }

    @Test
    default void aServiceMayAnswerWithTheRequestsMessageId() {
        String service = newQueue();
        String answers = queueOf(250);
        client(session -> {
            MessageConsumer requests = session.createConsumer(session.createQueue(service));
            for (String replyTo : List.of(answers, "topic://" + newName())) {
                try (Cli.Running asking = mqsh().start("request", service, "hi", "--reply-to", replyTo, "-t", "60s")) {
                    Message request = requests.receive(Cli.PATIENCE.toMillis());
                    Message answer = session.createTextMessage("hello");
                    answer.setJMSCorrelationID(request.getJMSMessageID());
                    session.createProducer(request.getJMSReplyTo()).send(answer);
                    assertThat(asking.finish().assertOk().lines()).containsExactly("hello");
                }
            }
            return true;
        });
        assertThat(drain(answers)).hasSize(250);
    }

    @Test
    default void noRequestIsSentWhoseAnswerCouldNotBeRead() {
        String service = newQueue();
        mqsh().run("request", service, "hi", "--reply-to", newName()).assertFailed(4);
        assertThat(drain(service)).isEmpty();
    }

    @Test
    default void theBacklogOfADurableSubscriptionIsPeekedAtDumpedAndMoved() throws JMSException {
        String topic = "topic://" + newName();
        String name = newName();
        mqsh().run("peek", topic, "--durable", name).assertFailed(4, "no durable subscription");
        mqsh().run("receive", topic, "--durable", name, "--selector", "JMSPriority > 3", "-t", "1ms")
                .assertFailed(3);
        mqsh().ok("send", topic, "{{seq}}", "--template", "-n", "300");
        for (int look = 0; look < 11; look++) {
            assertThat(mqsh().ok("peek", topic, "--durable", name, "-n", "2").lines())
                    .containsExactly("1", "2");
        }
        assertThat(mqsh().ok("dump", topic, "--durable", name).lines()).hasSize(300);
        mqsh().run("peek", topic, "--durable", name, "--selector", "other", "--force")
                .assertFailed(6, "would drop");
        assertThat(mqsh().ok("receive", topic, "--durable", name, "--all", "--where", ".json == 300")
                        .lines())
                .containsExactly("300");

        String queue = newQueue();
        mqsh().ok("move", topic, queue, "--durable", name);

        assertThat(consumed(queue)).isEqualTo(numbers(1, 299));
        assertThat(mqsh().ok("peek", topic, "--durable", name).lines()).isEmpty();
    }

    @Test
    default void aSelectorFindsAMessageByTheIdThatIsShown() throws JMSException {
        String copies = queueOf(1);
        mqsh().ok("copy", queueOf(2), copies);
        String id = mqsh().ok("peek", copies, "-o", "json")
                .jsonLines()
                .get(2)
                .at("/properties/message_id")
                .asText();

        for (String test : List.of(
                "JMSMessageID='%s'",
                "'%s' = JMSMessageID", "JMSMessageID in ('it''s', '%s')", "JMSMessageID LIKE '%s'")) {
            assertThat(mqsh().ok("peek", copies, "--selector", test.formatted(id))
                            .lines())
                    .containsExactly("2");
        }
        for (String test : List.of("JMSMessageID <> '%s'", "JMSMessageID NOT IN ('%s')", "NOT (JMSMessageID = '%s')")) {
            assertThat(mqsh().ok("peek", copies, "--selector", test.formatted(id))
                            .lines())
                    .containsExactly("1", "1");
        }
        String own = client(session -> {
            Enumeration<?> messages =
                    session.createBrowser(session.createQueue(copies)).getEnumeration();
            messages.nextElement();
            return ((Message) messages.nextElement()).getJMSMessageID();
        });
        assertThat(mqsh().ok("receive", copies, "--selector", "JMSMessageID = '" + own + "'")
                        .lines())
                .containsExactly("1");
    }

    @Test
    default void anXPathSelectorPicksByTheBody() {
        String queue = newQueue();
        mqsh().withInput("<b/>\nnot XML\n<r><a/></r>\n").ok("send", queue, "--lines");
        assertThat(mqsh().ok("peek", queue, "--selector", "XPATH '//a'").lines())
                .containsExactly("<r><a/></r>");
        assertThat(mqsh().ok("receive", queue, "--all", "--selector", "XPATH '//a'")
                        .lines())
                .containsExactly("<r><a/></r>");
    }

    @Test
    default void aSlowRunHoldsLittle() {
        String queue = queueOf(3000);
        try (Cli.Running slow = mqsh().start("move", queue, newQueue(), "--rate", "5")) {
            await().atMost(Cli.PATIENCE)
                    .until(() -> shown(queue).path("messages").asInt() < 2999);
            assertThat(shown(queue).path("messages_unacknowledged").asInt()).isLessThanOrEqualTo(64);
        }
    }

    @Test
    default void aFrozenBrokersSilenceOnATopicIsNoPass() throws Exception {
        try (Relay relay = Relay.freezing(port(), Long.MAX_VALUE);
                Cli.Running expect = through(relay)
                        .start("expect", "topic://" + newName(), "--none", "-t", "3s")
                        .awaitListening()) {
            relay.freeze();
            expect.finish().assertFailed(5, "did not answer");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    default void cutMovesLoseNoTransientMessageWhetherTheyTakeOrPassOver(String matches) throws Exception {
        String from = newQueue();
        String to = newQueue();
        mqsh().ok("send", from, "{{seq}}", "--template", "-n", "2000", "--transient");
        for (int run = 0; run < 11; run++) {
            try (Relay relay = new Relay(port(), 100_000)) {
                Outcome outcome = through(relay).run("move", from, to, "--where", matches);
                assertThat(outcome.status()).as(outcome.err()).isIn(5, 6, 8);
            }
            await().atMost(Cli.PATIENCE)
                    .until(() -> shown(from).path("consumers").asInt() == 0);
        }

        Set<String> everywhere = new HashSet<>(consumed(from));
        everywhere.addAll(consumed(to));
        assertThat(everywhere).isEqualTo(Set.copyOf(numbers(1, 2000)));
    }
}
