package mqsh.cli.driver.amqp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.body;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.closing;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.deliver;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.frame;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.header;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.joined;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.method;
import static mqsh.cli.driver.amqp.client.ScriptedBroker.tune;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The connection against what no working broker sends. The contracts cover it against real ones. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientConnectionTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final byte[] PLAIN = MessageProperties.NONE.encoded();
    private static final byte[] HEARTBEAT = frame(AmqpFrames.HEARTBEAT, 0, new byte[0]);
    private static final byte[] TRAFFIC = joined(
            deliver(1),
            header(5, MessageProperties.NONE.withHeader("h", FieldValue.of("v")).encoded()),
            body("he"),
            HEARTBEAT,
            body(""),
            body("llo"),
            deliver(2),
            header(0, PLAIN),
            method(1, Method.BASIC_NACK, out -> out.int64(7).octet(1)),
            closing(0, 320, "bye"));

    private final ScriptedBroker broker = new ScriptedBroker();

    /** A channel, with all that it hears. */
    private static final class Listener implements Receiver {
        final List<String> events = new CopyOnWriteArrayList<>();
        final CompletableFuture<IOException> ending = new CompletableFuture<>();
        final ClientConnection connection;
        final ClientChannel channel;

        Listener(ScriptedBroker broker) throws IOException {
            connection = broker.connect(PATIENCE);
            channel = connection.openChannel(PATIENCE);
            channel.receive(this);
            channel.onEnd(ending::complete);
        }

        @Override
        public void message(Message message, long tag, boolean redelivered) {
            events.add(tag + " " + message.routingKey() + " "
                    + message.properties().headers() + " " + new String(message.body(), UTF_8));
        }

        @Override
        public void confirmed(long tag, boolean andEarlier, boolean accepted) {
            events.add((accepted ? "ack " : "nack ") + (andEarlier ? "up to " : "") + tag);
        }
    }

    @AfterEach
    void hangUp() {
        broker.close();
    }

    @Test
    void inputMayBeSplitAtEveryByte() throws IOException {
        for (int size = 1; size <= TRAFFIC.length; size++) {
            try (ScriptedBroker splitting = new ScriptedBroker().inReadsOf(size)) {
                Listener listener = new Listener(splitting);

                splitting.says(TRAFFIC);

                assertThat(listener.ending.join())
                        .isInstanceOf(ClosedByBroker.class)
                        .hasMessage("bye");
                assertThat(listener.events).containsExactly("1 k {h=v} hello", "2 k {} ", "nack up to 7");
            }
        }
    }

    @Test
    void aMessageThatIsCutShortAtAnyByteIsNotHandedOn() throws IOException {
        byte[] message = joined(deliver(1), header(5, PLAIN), body("he"), body("llo"));
        for (int length = 0; length < message.length; length++) {
            ScriptedBroker dying = new ScriptedBroker();
            Listener listener = new Listener(dying);

            dying.says(Arrays.copyOf(message, length));
            dying.close();

            assertThat(listener.ending.join()).isInstanceOf(EOFException.class);
            assertThat(listener.events).isEmpty();
        }
    }

    @Test
    void damagedInputEndsTheConnectionWithATypedError() throws IOException {
        Random random = new Random(17);
        for (int i = 0; i < 500; i++) {
            byte[] damaged = TRAFFIC.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(32);
            ScriptedBroker lying = new ScriptedBroker();
            Listener listener = new Listener(lying);

            lying.says(damaged);
            lying.close();

            assertThat(listener.ending.join())
                    .isInstanceOfAny(ProtocolException.class, EOFException.class, ClosedByBroker.class);
        }
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                arguments("frame of 4294967295 bytes", new byte[] {1, 0, 1, -1, -1, -1, -1}),
                arguments("frame of 2147483647 bytes", new byte[] {3, 0, 1, 127, -1, -1, -1}),
                arguments("message of 18446744073709551615 bytes", joined(deliver(1), header(-1, PLAIN))),
                arguments("message of 4294967296 bytes", joined(deliver(1), header(1L << 32, PLAIN))),
                arguments("longer body", joined(deliver(1), header(2, PLAIN), body("abc"))),
                arguments("out of order", joined(deliver(1), body("abc"))),
                arguments("in the middle of a message", joined(deliver(1), header(2, PLAIN), deliver(2))),
                arguments("had not begun", body("abc")),
                arguments("cut short", joined(deliver(1), frame(AmqpFrames.HEADER, 1, new byte[3]))),
                arguments("nothing had asked for", method(1, Method.BASIC_QOS_OK, out -> out)),
                arguments("frame of type 9", frame(9, 1, new byte[0])));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("violations")
    void aViolationEndsTheConnectionAtOnce(String words, byte[] input) throws IOException {
        Listener listener = new Listener(broker);

        broker.says(input);

        assertThat(listener.ending.join()).isInstanceOf(ProtocolException.class).hasMessageContaining(words);
        assertThat(listener.events).isEmpty();
    }

    @Test
    void headersOverTheAgreedFrameSizeAreReadAsRabbitMqSendsThem() throws IOException {
        Listener listener = new Listener(broker);
        String large = "x".repeat(20_000);

        broker.says(
                deliver(1),
                header(
                        0,
                        MessageProperties.NONE
                                .withHeader("h", FieldValue.of(large))
                                .encoded()));
        broker.close();

        assertThat(listener.ending.join()).isInstanceOf(EOFException.class);
        assertThat(listener.events).containsExactly("1 k {h=" + large + "} ");
    }

    static Stream<Arguments> handshakes() {
        return Stream.of(
                arguments(SocketTimeoutException.class, new ScriptedBroker().greets(new byte[0])),
                arguments(
                        SocketTimeoutException.class, new ScriptedBroker().answers(Method.CONNECTION_OPEN, HEARTBEAT)),
                arguments(ProtocolException.class, new ScriptedBroker().greets("AMQP\0\1\0\0".getBytes(UTF_8))),
                arguments(ProtocolException.class, new ScriptedBroker().greets("HTTP/1.1 400".getBytes(UTF_8))),
                arguments(
                        ProtocolException.class,
                        new ScriptedBroker().answers(Method.CONNECTION_START_OK, tune(0, 8, 0))),
                arguments(LoginRefused.class, new ScriptedBroker().greets(ScriptedBroker.start("AMQPLAIN"))),
                arguments(
                        LoginRefused.class,
                        new ScriptedBroker().answers(Method.CONNECTION_START_OK, closing(0, 403, "no"))),
                arguments(
                        ClosedByBroker.class,
                        new ScriptedBroker().answers(Method.CONNECTION_OPEN, closing(0, 403, "no"))));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("handshakes")
    void aFailedHandshakeSaysWhyByItsType(Class<? extends IOException> type, ScriptedBroker failing) {
        Duration step = type == SocketTimeoutException.class ? Duration.ofMillis(100) : PATIENCE;

        assertThatThrownBy(() -> failing.connect(step)).isInstanceOf(type);
    }

    @Test
    void aSilentBrokerFailsTheRequestThatWaitsForIt() throws IOException {
        Listener listener = new Listener(broker.answers(Method.CONNECTION_START_OK, tune(0, 0, 1)));

        assertThatThrownBy(() -> listener.channel.queueDeclarePassive("q"))
                .isInstanceOf(SocketTimeoutException.class)
                .isSameAs(listener.connection.ending());
    }

    @Test
    void heartbeatsGoOnWhileAReceiverHoldsUpReading() throws IOException {
        Semaphore released = new Semaphore(0);
        Listener listener = new Listener(broker.answers(Method.CONNECTION_START_OK, tune(0, 0, 1)));
        listener.channel.receive((message, tag, redelivered) -> released.acquireUninterruptibly());

        broker.says(deliver(1), header(0, PLAIN));

        await().atMost(PATIENCE).until(() -> broker.heartbeats.get() >= 3);
        assertThat(listener.connection.ending()).isNull();
        released.release();
    }

    @Test
    void nothingIsSentOnAChannelThatTheBrokerHasClosed() throws IOException {
        Listener listener = new Listener(broker);
        ClientChannel channel = listener.channel;
        Message message = new Message("", "q", MessageProperties.NONE, new byte[1]);

        broker.says(closing(1, 406, "too long"));
        IOException why = listener.ending.join();

        assertThatThrownBy(() -> channel.publish(ClientChannel.publishMethod("", "q", true), message))
                .isSameAs(why);
        assertThatThrownBy(() -> channel.acknowledge(1, false)).isSameAs(why);
        assertThatThrownBy(channel::close).isSameAs(why);
        await().until(() -> broker.heard.contains(Method.CHANNEL_CLOSE_OK));
        assertThat(broker.heard).endsWith(Method.CHANNEL_OPEN, Method.CHANNEL_CLOSE_OK);
        assertThat(listener.connection.ending()).isNull();
    }

    @Test
    void aCloseThatCrossesTheBrokersReportsTheBrokersReason() throws IOException {
        broker.answers(
                Method.CHANNEL_CLOSE,
                closing(1, 406, "unknown delivery tag"),
                method(1, Method.CHANNEL_CLOSE_OK, out -> out));
        Listener listener = new Listener(broker);

        assertThatThrownBy(listener.channel::close).hasMessage("unknown delivery tag");

        broker.answers(Method.CHANNEL_OPEN, method(2, Method.CHANNEL_OPEN_OK, out -> out.uint32(0)));
        assertThat(listener.connection.openChannel(PATIENCE).isOpen()).isTrue();
    }

    @Test
    void aConsumerThatIsCancelledAsSoonAsItBeginsIsTold() throws IOException {
        broker.answers(
                Method.BASIC_CONSUME,
                method(1, Method.BASIC_CONSUME_OK, out -> out.shortString("c")),
                method(1, Method.BASIC_CANCEL, out -> out.shortString("c").octet(1)));
        ClientChannel channel = new Listener(broker).channel;
        Semaphore cancelled = new Semaphore(0);

        String tag = channel.basicConsume("q", FieldTable.EMPTY, cancelled::release);
        cancelled.acquireUninterruptibly();
        channel.basicCancel(tag);

        assertThat(broker.heard).endsWith(Method.BASIC_CONSUME);
    }

    @Test
    void aNameThatIsTooLongLeavesTheChannelUsable() throws IOException {
        ClientChannel channel = new Listener(
                        broker.answers(Method.QUEUE_PURGE, method(1, Method.QUEUE_PURGE_OK, out -> out.uint32(3))))
                .channel;

        assertThatThrownBy(() -> channel.queuePurge("é".repeat(128))).isInstanceOf(InvalidValueException.class);

        assertThat(channel.queuePurge("q")).isEqualTo(3);
    }

    @Test
    void anInterruptedThreadStillGetsItsAnswer() throws IOException {
        broker.answers(Method.CHANNEL_CLOSE, method(1, Method.CHANNEL_CLOSE_OK, out -> out));
        ClientChannel channel = new Listener(broker.inReadsOf(1)).channel;

        Thread.currentThread().interrupt();
        channel.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(channel.isOpen()).isFalse();
    }
}
