package mqsh.cli.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.contract.BrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;

/** For ActiveMQ and Artemis, judged by an application on the vendor's own client, with a transacted session. */
interface JmsStompContract extends BrokerUnderTest {
    ConnectionFactory factory();

    interface Application<T> {
        T run(JMSContext jms) throws Exception;
    }

    default <T> T application(Application<T> work) {
        try (JMSContext jms = factory().createContext(JMSContext.SESSION_TRANSACTED)) {
            T result = work.run(jms);
            jms.commit();
            return result;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** The application must get so many. */
    default List<Message> consume(String queue, int count) {
        return application(jms -> {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
            List<Message> messages = new ArrayList<>();
            while (messages.size() < count) {
                messages.add(consumer.receive(30_000));
                assertThat(messages).doesNotContainNull();
            }
            return messages;
        });
    }

    /** Bodies from 1, each with its number in the int property n. */
    default String produced(int count) {
        String queue = newName();
        return application(jms -> {
            for (int n = 1; n <= count; n++) {
                jms.createProducer().setProperty("n", n).send(jms.createQueue(queue), String.valueOf(n));
            }
            return queue;
        });
    }

    @Test
    default void takingSomeCostsTheOthersNoAttempt() throws JMSException {
        String queue = produced(160);

        assertThat(mqsh().ok("receive", queue, "-t", "60s").lines()).containsExactly("1");
        assertThat(mqsh().ok("receive", queue, "-n", "150", "-t", "60s").lines())
                .isEqualTo(numbers(2, 151));

        List<Message> rest = consume(queue, 9);
        for (int i = 0; i < rest.size(); i++) {
            assertThat(rest.get(i).getIntProperty("n")).isEqualTo(152 + i);
            assertThat(rest.get(i).getJMSRedelivered()).isFalse();
        }
    }

    @Test
    default void aLongMoveKeepsTheOrder() {
        String to = newName();

        mqsh().ok("move", produced(3000), to, "--lossy");

        assertThat(mqsh().ok("receive", to, "--all").lines()).isEqualTo(numbers(1, 3000));
    }

    @Test
    default void anOutputThatAlwaysFailsNeitherDestroysNorAltersAMessage() throws JMSException {
        String queue = produced(5);

        for (int run = 0; run < 12; run++) {
            assertThat(mqsh().withOutput(out -> Streams.failing("No space left on device"))
                            .run("receive", queue, "--all")
                            .status())
                    .isIn(6, 70);
        }

        List<Object> numbers = new ArrayList<>();
        for (Message message : consume(queue, 5)) {
            numbers.add(message.getObjectProperty("n"));
        }
        assertThat(numbers).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    default void aMapMessageSurvivesEveryRefusal() throws JMSException {
        String queue = newName();
        application(jms -> jms.createProducer().send(jms.createQueue(queue), Map.<String, Object>of("n", 1)));

        for (int run = 0; run < 12; run++) {
            mqsh().run("receive", queue, "-t", "60s").assertFailed(6, "without a body");
        }

        assertThat(((MapMessage) consume(queue, 1).get(0)).getInt("n")).isEqualTo(1);
    }

    @Test
    default void aMoveStopsAtATypedPropertyButNotAtTextThatLooksLikeOne() throws JMSException {
        String from = newName();
        String to = newName();
        application(jms -> {
            for (int n = 0; n < 30; n++) {
                jms.createProducer().setProperty("code", "404").send(jms.createQueue(from), "text");
            }
            return jms.createProducer().setProperty("price", 1.5).send(jms.createQueue(from), "typed");
        });

        for (int run = 0; run < 8; run++) {
            mqsh().run("move", from, to).assertFailed(6, "'price'", "would lose its type", "--lossy");
        }
        mqsh().run("dump", from, "--take").assertFailed(6, "'price'");

        assertThat(consume(to, 30).get(29).getObjectProperty("code")).isEqualTo("404");
        assertThat(consume(from, 1).get(0).getObjectProperty("price")).isEqualTo(1.5);
    }

    @Test
    default void aMessageKeepsItsKind() throws JMSException {
        String from = newName();
        String to = newName();
        application(jms -> jms.createProducer()
                .send(jms.createQueue(from), "bytes".getBytes(UTF_8))
                .send(jms.createQueue(from), "text"));

        mqsh().ok("move", from, to);
        mqsh().ok("send", to, "chosen", "--body-type", "bytes");
        mqsh().run("send", to, "{}", "--body-type", "map").assertFailed(7, "only bytes");

        List<Message> moved = consume(to, 3);
        assertThat(moved.get(0).getBody(byte[].class)).asString(UTF_8).isEqualTo("bytes");
        assertThat(moved.get(0).propertyExists("x-jms-body")).isFalse();
        assertThat(moved.get(1)).isInstanceOf(TextMessage.class);
        assertThat(moved.get(2)).isInstanceOf(BytesMessage.class);
    }

    @Test
    default void aSelectorReachesTheEndOfADeepQueue() {
        String queue = produced(1500);

        mqsh().run("expect", queue, "--none", "--selector", "n = 300", "-t", "200ms")
                .assertFailed(1, "one arrived");
        assertThat(mqsh().ok("dump", queue, "--take", "--selector", "n = 1500", "--lossy")
                        .lines())
                .hasSize(1);
        mqsh().ok("expect", queue, "--none", "--selector", "n = 0", "-t", "200ms");
    }

    @Test
    default void noneIsNoPassBesideAnotherConsumer() {
        String queue = newName();

        Outcome outcome = application(jms -> {
            jms.createConsumer(jms.createQueue(queue));
            return mqsh().run("expect", queue, "--none", "-t", "200ms");
        });

        outcome.assertFailed(6, "1 other consumer");
    }

    @Test
    default void aTemporaryDestinationIsNoPlaceToMoveTo() {
        String queue = produced(1);

        mqsh().run("move", queue, "/temp-queue/x").assertFailed(6, "is temporary");

        assertThat(consume(queue, 1)).hasSize(1);
    }

    /** Answers one request, under the id that {@code mark} picks, after an answer for someone else if the queue is shared. */
    default void assertAnswered(Mark mark, String... options) {
        String service = newName();
        List<String> line = new ArrayList<>(List.of("request", service, "hi", "-t", "60s"));
        line.addAll(List.of(options));
        try (Cli.Running asking = mqsh().start(line.toArray(String[]::new))) {
            Message request = consume(service, 1).get(0);
            application(jms -> {
                if (options.length > 0) {
                    jms.createProducer().setJMSCorrelationID("other").send(request.getJMSReplyTo(), "theirs");
                }
                return jms.createProducer()
                        .setJMSCorrelationID(mark.of(request))
                        .send(request.getJMSReplyTo(), "ours");
            });
            assertThat(asking.finish().assertOk().lines()).containsExactly("ours");
        }
    }

    interface Mark {
        String of(Message request) throws JMSException;
    }

    @Test
    default void aRequestIsAnsweredByEitherConvention() throws JMSException {
        assertAnswered(Message::getJMSCorrelationID);
        assertAnswered(Message::getJMSMessageID);
        assertAnsweredInASharedQueue(Message::getJMSCorrelationID);
    }

    default void assertAnsweredInASharedQueue(Mark mark) throws JMSException {
        String answers = newName();

        assertAnswered(mark, "--reply-to", answers);

        Message left = consume(answers, 1).get(0);
        assertThat(left.getJMSCorrelationID()).isEqualTo("other");
        assertThat(left.getJMSRedelivered()).isFalse();
    }

    /** The port on which {@link #mqsh} reaches the broker. */
    private int port() {
        return Integer.parseInt(url().replaceFirst(".*:", ""));
    }

    private String url() {
        return mqsh().variables().get("MQSH_URL");
    }

    @Test
    default void movesThatAreCutAgainAndAgainNeitherDestroyNorAlterAMessage() throws Exception {
        String from = produced(2000);
        String to = newName();

        for (int run = 0; run < 11; run++) {
            try (Relay relay = new Relay(port(), 60_000)) {
                assertThat(mqsh().on(url().replace(":" + port(), ":" + relay.port()))
                                .run("move", from, to, "--lossy")
                                .status())
                        .isIn(5, 6, 8);
            }
        }

        Set<String> bodies = new HashSet<>(mqsh().ok("receive", to, "--all").lines());
        application(jms -> {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(from));
            while (bodies.size() < 2000) {
                Message message = consumer.receive(30_000);
                assertThat(message.getObjectProperty("n")).isInstanceOf(Integer.class);
                bodies.add(message.getBody(String.class));
            }
            return bodies;
        });
    }
}
