package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.contract.QueueAdminContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;

/** What the two brokers whose clients mqsh bundles do alike. */
interface BundledContract extends JmsContract, QueueAdminContract {

    String deadLetterQueue();

    int port();

    final class Payload implements Serializable {
        private static final long serialVersionUID = 1;
        static final AtomicInteger DESERIALISED = new AtomicInteger();

        private void readObject(ObjectInputStream in) {
            DESERIALISED.incrementAndGet();
        }
    }

    default String url() {
        return mqsh().variables().get("MQSH_URL");
    }

    default JsonNode shown(String queue) {
        return mqsh().ok("queue", "show", queue, "-o", "json").json();
    }

    @Test
    default void anEncodedBodyIsBytesEvenIfItReadsAsUtf8() throws JMSException {
        String queue = queueOf(1);
        mqsh().ok("receive", queue, "--timeout", "60s");
        mqsh().ok("send", queue, "a", "--charset", "UTF-16LE");
        mqsh().ok("send", queue, "\b\1", "--content-type", "application/x-protobuf");

        assertThat(next(queue, BytesMessage.class).getBody(byte[].class)).containsExactly('a', 0);
        assertThat(next(queue, BytesMessage.class).getBody(byte[].class)).containsExactly(8, 1);
    }

    @Test
    default void anObjectMessageIsCarriedAndNeverDeserialised() throws Exception {
        ByteArrayOutputStream serialised = new ByteArrayOutputStream();
        try (var out = new java.io.ObjectOutputStream(serialised)) {
            out.writeObject(new Payload());
        }
        String queue = carried(queueWith(session -> session.createObjectMessage(new Payload())));
        assertThat(mqsh().ok("peek", queue, "-o", "raw").bytes()).startsWith(serialised.toByteArray());
        assertThat(mqsh().ok("peek", queue, "-o", "text").out()).contains("serialised " + Payload.class.getName());
        assertThat(Payload.DESERIALISED).hasValue(0);
        next(queue, ObjectMessage.class);
    }

    @Test
    default void passingOverAMessageCountsAsNoDeliveryOfIt() throws JMSException {
        String queue = queueOf(14);
        for (int n = 3; n <= 14; n++) {
            mqsh().ok("receive", queue, "--where", ".json == " + n);
        }
        TextMessage first = next(queue, TextMessage.class);
        assertThat(List.of(first.getText(), first.getJMSRedelivered())).isEqualTo(List.of("1", false));
    }

    @Test
    default void aBacklogIsReadToItsEndAndASelectorReachesAllOfIt() {
        String queue = queueOf(2500);
        mqsh().ok("send", queue, "last", "-H", "wanted:bool=true");
        assertThat(mqsh().ok("peek", queue, "--count", "450").lines()).isEqualTo(numbers(1, 450));
        assertThat(mqsh().ok("receive", queue, "--all", "--selector", "wanted").lines())
                .containsExactly("last");
        assertThat(drain(queue)).isEqualTo(numbers(1, 2500));
        assertThat(shown(queue).path("messages").asInt()).isZero();
    }

    @Test
    default void aLargeBodyKeepsEveryByte() {
        byte[] body = new byte[1_500_000];
        new java.util.Random(1).nextBytes(body);
        String queue = newQueue();
        mqsh().withInput(body).ok("send", queue);
        assertThat(Arrays.mismatch(
                        mqsh().ok("receive", carried(queue), "-o", "raw").bytes(), body))
                .isEqualTo(-1);
    }

    @Test
    default void aMoveIntoItselfUnderAnotherNameEnds() {
        String queue = queueOf(5);
        assertThat(mqsh().ok("move", queue, queue, "--to-url", url() + "/").err())
                .contains("Moved 5 messages");
    }

    @Test
    default void readingCreatesAQueueOnlyWhenAsked() {
        String queue = newQueue();
        mqsh().run("subscribe", queue + "x").assertFailed(4, "Did you mean '" + queue + "'?");
        mqsh().run("receive", queue + "x", "--create", "-t", "50ms").assertFailed(3);
        assertThat(shown(queue + "x").path("messages").asInt()).isZero();
    }

    @Test
    default void aQueueWithAConsumerShowsItAndIsDeletedOnlyByForce() {
        String queue = newName() + ".a:b c=d";
        mqsh().ok("queue", "create", queue);
        try (Cli.Running subscriber = mqsh().start("subscribe", queue).awaitListening()) {
            assertThat(shown(queue).path("consumers").asInt()).isEqualTo(1);
            mqsh().run("queue", "delete", queue).assertFailed(6, "1 consumer");
            mqsh().ok("queue", "delete", queue, "--force");
        }
        mqsh().run("queue", "show", queue).assertFailed(4);
    }

    @Test
    default void aDurableSubscriptionKeepsMessagesAndIsNotReplacedByASlip() {
        String topic = newName();
        String name = newName();
        mqsh().run("receive", "topic://" + topic, "--durable", name, "--selector", "n > 0", "-t", "50ms")
                .assertFailed(3);
        mqsh().ok("send", "topic://" + topic, "{{seq}}", "--template", "-n", "3", "-H", "n:int=1");
        mqsh().run("receive", "topic://" + topic, "--durable", name, "--selector", "n > 1")
                .assertFailed(6, "n > 0", "would drop its 3 messages");
        assertThat(mqsh().ok("receive", "topic://" + topic, "--durable", name, "--selector", "n > 0")
                        .lines())
                .containsExactly("1");
        assertThat(mqsh().ok("topic", "show", topic, "-o", "json").json())
                .singleElement()
                .hasToString(
                        "{\"name\":\"" + name
                                + "\",\"client_id\":\"mqsh\",\"durable\":true,\"active\":false,\"messages\":2,\"selector\":\"n > 0\"}");
        assertThat(mqsh().ok("topic", "list").out())
                .containsPattern(topic + " +2 +0 +" + name)
                .doesNotContainIgnoringCase("activemq");
        mqsh().run("topic", "unsubscribe", name).assertFailed(6, "2 messages", "--force");
        mqsh().ok("topic", "unsubscribe", name, "--force");
        mqsh().run("topic", "unsubscribe", name, "--force").assertFailed(4);
    }

    @Test
    default void deadLettersAreListedAndRetried() {
        String queue = queueOf(1);
        try (Connection connection = connect()) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            await().atMost(Cli.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        consumer.receive(100);
                        session.rollback();
                        return shown(queue).path("messages").asInt() == 0;
                    });
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
        assertThat(mqsh().ok("dead-letters", "list", deadLetterQueue()).out()).contains(queue, "delivery_limit");
        assertThat(mqsh().ok("dead-letters", "retry", deadLetterQueue(), "--reason", "delivery_limit")
                        .err())
                .contains("1 to '" + queue + "'");
        assertThat(drain(queue)).containsExactly("1");
        assertThat(drain(deadLetterQueue())).isEmpty();
    }

    @Test
    default void topShowsTheQueues() {
        String queue = queueOf(3);
        assertThat(mqsh().ok("top", "-o", "json").out()).contains(queue);
    }

    @Test
    default void aWrongPasswordIsExitSixAndIsNotShown() {
        Outcome outcome = mqsh().run("-u", url().replace("s3cret", "h1dden"), "send", "topic://t", "x", "--verbose");
        assertThat(outcome.status()).isEqualTo(6);
        assertThat(outcome.err()).contains("refused the login of 'admin'").doesNotContain("h1dden");
    }

    @Test
    default void aSilentPortIsExitFiveInTime() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            mqsh().run(
                            "-u",
                            url().replace(":" + port(), ":" + silent.getLocalPort()),
                            "send",
                            "topic://t",
                            "x",
                            "--connect-timeout",
                            "300ms")
                    .assertFailed(5, "no answer in time");
        }
    }

    @Test
    default void aSubscriberOutlivesItsConnection() throws IOException {
        String queue = queueOf(1);
        try (Relay relay = new Relay(port(), Long.MAX_VALUE);
                Cli.Running subscriber = mqsh().with("MQSH_URL", url().replace(":" + port(), ":" + relay.port()))
                        .start("subscribe", queue)
                        .awaitOut("1\n")) {
            relay.cut();
            subscriber.awaitErr("reconnected");
            mqsh().ok("send", queue, "after");
            subscriber.awaitOut("after\n");
        }
    }

    @Test
    default void aMoveThatLosesItsDestinationLosesNoMessage() throws IOException {
        String from = queueOf(3000);
        String to = newQueue();
        try (Relay relay = new Relay(port(), 400_000)) {
            Outcome outcome = mqsh().run("move", from, to, "--to-url", url().replace(":" + port(), ":" + relay.port()));
            assertThat(outcome.status()).as(outcome.err()).isIn(5, 8);
        }
        assertThat(Stream.concat(drain(from).stream(), drain(to).stream()).collect(Collectors.toSet()))
                .isEqualTo(Set.copyOf(numbers(1, 3000)));
    }
}
