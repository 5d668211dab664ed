package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mqsh.cli.contract.BrowsingContract;
import mqsh.cli.contract.QueueContract;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;

/** The contract suite, and what every JMS provider must do beyond it, checked with the vendor's own client. */
interface JmsContract extends QueueContract, TopicContract, BrowsingContract, RequestReplyContract {
    interface Work<T> {
        T in(Session session) throws Exception;
    }

    interface Making {
        jakarta.jms.Message in(Session session) throws Exception;
    }

    Connection connect() throws JMSException;

    default <T> T client(Work<T> work) {
        try (Connection connection = connect()) {
            connection.start();
            return work.in(connection.createSession());
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    default String queueWith(Making making) {
        String queue = newQueue();
        client(session -> {
            session.createProducer(session.createQueue(queue)).send(making.in(session));
            return queue;
        });
        return queue;
    }

    default <T> T next(String queue, Class<T> type) {
        jakarta.jms.Message message = client(
                session -> session.createConsumer(session.createQueue(queue)).receive(Cli.PATIENCE.toMillis()));
        assertThat(message).isInstanceOf(type);
        return type.cast(message);
    }

    /** Through a dump, and then through a move. */
    default String carried(String queue) {
        String between = newQueue();
        mqsh().withInput(mqsh().ok("dump", queue, "--take").bytes()).ok("replay", "-", between);
        move(between, queue);
        return queue;
    }

    @Test
    default void textIsATextMessageAndTheRestBytesUnlessChosen() throws JMSException {
        String queue = newQueue();
        mqsh().ok("send", queue, "€1");
        assertThat(next(queue, TextMessage.class).getText()).isEqualTo("€1");
        mqsh().withInput(new byte[] {0, -1}).ok("send", queue);
        assertThat(next(queue, BytesMessage.class).getBody(byte[].class)).containsExactly(0, -1);
        mqsh().ok("send", queue, "A", "--body-type", "bytes");
        assertThat(next(carried(queue), BytesMessage.class).getBody(byte[].class))
                .containsExactly('A');
        mqsh().ok("send", queue, "{\"n\": 1}", "--body-type", "map");
        assertThat(next(queue, MapMessage.class).getObject("n")).isEqualTo(1L);
        mqsh().withInput(new byte[] {-1})
                .run("send", queue, "--body-type", "text")
                .assertFailed(2, "not UTF-8");
        mqsh().run("send", queue, "[1", "--body-type", "stream").assertFailed(2, "not JSON");
    }

    @Test
    default void propertiesKeepTheirTypesAndSelectorsMatchThem() throws JMSException {
        String queue = queueOf(1);
        mqsh().ok(
                        "send",
                        queue,
                        "dear",
                        "--priority",
                        "7",
                        "--ttl",
                        "1h",
                        "--transient",
                        "--type",
                        "order",
                        "--content-type",
                        "text/plain",
                        "-H",
                        "price:double=1.5",
                        "-H",
                        "n:int=5",
                        "-H",
                        "b:byte=-1",
                        "-H",
                        "ok:bool=true",
                        "-H",
                        "s=5");
        String moved = newQueue();
        move(queue, moved, "--selector", "price > 1.0");
        assertThat(drain(queue)).containsExactly("1");
        assertThat(mqsh().ok("peek", carried(moved), "--selector", "price > 1.0", "-o", "json")
                        .json()
                        .at("/properties/content_type")
                        .asText())
                .isEqualTo("text/plain");
        TextMessage message = next(moved, TextMessage.class);
        assertThat(List.of(
                        message.getObjectProperty("price"),
                        message.getObjectProperty("n"),
                        message.getObjectProperty("b"),
                        message.getObjectProperty("ok"),
                        message.getObjectProperty("s"),
                        message.getJMSPriority(),
                        message.getJMSType(),
                        message.getJMSDeliveryMode()))
                .isEqualTo(List.of(1.5, 5, (byte) -1, true, "5", 7, "order", DeliveryMode.NON_PERSISTENT));
        assertThat(Duration.ofMillis(message.getJMSExpiration() - System.currentTimeMillis()))
                .isBetween(Duration.ofMinutes(50), Duration.ofMinutes(61));
        mqsh().run("receive", queue, "--selector", "price >").assertFailed(2, "no JMS selector");
    }

    @Test
    default void aMapMessageIsShownAsJsonAndReplayedAsItWas() throws JMSException {
        Map<String, Object> values =
                Map.of("i", 1, "l", 2L, "f", 0.5f, "d", 2.0, "s", "€", "c", 'c', "t", true, "h", (short) 3);
        String queue = queueWith(session -> {
            MapMessage message = session.createMapMessage();
            for (Map.Entry<String, Object> value : values.entrySet()) {
                message.setObject(value.getKey(), value.getValue());
            }
            message.setBytes("x", new byte[] {0, -1});
            return message;
        });
        assertThat(mqsh().ok("peek", queue).json().path("s").asText()).isEqualTo("€");
        MapMessage back = next(carried(queue), MapMessage.class);
        for (Map.Entry<String, Object> value : values.entrySet()) {
            assertThat(back.getObject(value.getKey())).isEqualTo(value.getValue());
        }
        assertThat(back.getBytes("x")).containsExactly(0, -1);
    }

    @Test
    default void aStreamMessageIsShownAsJsonAndReplayedAsItWas() throws JMSException {
        String queue = queueWith(session -> {
            StreamMessage message = session.createStreamMessage();
            message.writeInt(1);
            message.writeChar('c');
            message.writeString("two");
            message.writeDouble(3);
            return message;
        });
        assertThat(mqsh().ok("peek", queue).out()).isEqualTo("[1,\"c\",\"two\",3.0]\n");
        StreamMessage back = next(carried(queue), StreamMessage.class);
        assertThat(List.of(back.readObject(), back.readObject(), back.readObject(), back.readObject()))
                .isEqualTo(List.of(1, 'c', "two", 3.0));
    }

    @Test
    default void aCorrelationIdTooLongForAmqpSurvives() throws JMSException {
        String queue = queueWith(session -> {
            TextMessage message = session.createTextMessage("long");
            message.setJMSCorrelationID("c".repeat(300));
            return message;
        });
        assertThat(next(carried(queue), TextMessage.class).getJMSCorrelationID())
                .isEqualTo("c".repeat(300));
    }

    @Test
    default void aRequestTakesOnlyItsOwnAnswerFromASharedQueue() {
        String service = newQueue();
        String answers = queueOf(1);
        try (Cli.Running replying = mqsh().start("reply", service, "pong").awaitListening()) {
            assertThat(mqsh().ok(
                                    "request",
                                    service,
                                    "ping",
                                    "--reply-to",
                                    answers,
                                    "--correlation-id",
                                    "it's",
                                    "-t",
                                    "60s")
                            .lines())
                    .containsExactly("pong");
        }
        assertThat(drain(answers)).containsExactly("1");
    }

    @Test
    default void whatJmsCannotCarryIsRefusedAndNothingIsSent() {
        String queue = newQueue();
        mqsh().run("send", queue, "x", "-H", "price:decimal=1.50")
                .assertFailed(7, "cannot carry the decimal header 'price'");
        mqsh().run("send", queue, "x", "--priority", "10").assertFailed(7, "0 to 9");
        mqsh().run("send", "-e", "events", "x").assertFailed(7, "no exchanges");
        assertThat(drain(queue)).isEmpty();
    }
}
