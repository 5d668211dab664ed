package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static mqsh.testing.RawAmqp.contentHeader;
import static mqsh.testing.RawAmqp.frame;
import static mqsh.testing.RawAmqp.method;
import static mqsh.testing.RawAmqp.publishMethod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import mqsh.model.FieldWriter;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients that dribble, stall or break the protocol. */
class WireTest extends BrokerFixture {

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder());
        declare("q", null);
    }

    static Stream<Arguments> violations() {
        byte[] publish = publishMethod("", "q");
        return Stream.of(
                arguments("a false frame size", 501, List.of(new byte[] {1, 0, 1, 127, -1, -1, -1})),
                arguments("a wrong end marker", 501, List.of(new byte[] {8, 0, 0, 0, 0, 0, 0, 0})),
                arguments("an unknown frame type", 501, List.of(frame(9, 1, new byte[0]))),
                arguments("an unknown method", 501, List.of(method(1, 61, 1, m -> m))),
                arguments("a method without its ids", 501, List.of(frame(1, 1, new byte[1]))),
                arguments(
                        "a method cut short",
                        501,
                        List.of(method(1, 50, 10, m -> m.uint16(0).octet(200)))),
                arguments(
                        "a name that is not UTF-8",
                        501,
                        List.of(method(
                                1, 60, 70, m -> m.uint16(0).octet(1).octet(255).octet(0)))),
                arguments("too much body", 501, List.of(publish, contentHeader(1, false), frame(3, 1, new byte[2]))),
                arguments("a method that only brokers send", 503, List.of(method(1, 90, 11, m -> m))),
                arguments("a channel that is not open", 504, List.of(method(2, 90, 10, m -> m))),
                arguments("opening a channel twice", 504, List.of(RawAmqp.channelOpen())),
                arguments("a body without a publish", 505, List.of(frame(3, 1, new byte[1]))),
                arguments("a method inside a publish", 505, List.of(publish, publish)),
                arguments("a consumer tag in use", 530, List.of(RawAmqp.consume("q", true))),
                arguments("a heartbeat on a channel", 505, List.of(frame(8, 1, new byte[0]))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("violations")
    void aViolationClosesThatConnectionAndReturnsItsMessages(String name, int code, List<byte[]> frames)
            throws Exception {
        put("q", plain(), "m");
        try (RawAmqp client = open()) {
            client.send(RawAmqp.consume("q", false)).expect(60, 21);
            client.expect(60, 60);

            assertThat(client.send(frames.toArray(byte[][]::new)).expect(10, 50).uint16())
                    .isEqualTo(code);
            assertThat(drain("q")).containsExactly("m*");
            assertThat(notices).isEmpty();
        }
    }

    @Test
    void aBodyAboveTheLimitIsRefusedBeforeItArrives() throws Exception {
        try (RawAmqp client = open()) {
            client.send(publishMethod("", "q"), contentHeader(1L << 40, false));
            assertThat(client.expect(20, 40).uint16()).isEqualTo(406);
        }
    }

    @Test
    void anotherProtocolIsToldWhichOneThisIs() throws Exception {
        try (RawAmqp client = new RawAmqp(broker.port(Protocol.AMQP))) {
            assertThat(client.send(utf8("GET /")).in.readAllBytes()).isEqualTo(RawAmqp.protocolHeader());
        }
    }

    @Test
    void inputMayBeSplitAtAnyByte() throws Exception {
        byte[] conversation = new FieldWriter()
                .bytes(RawAmqp.protocolHeader())
                .bytes(RawAmqp.startOk())
                .bytes(RawAmqp.tuneOk(0))
                .bytes(RawAmqp.connectionOpen("/"))
                .bytes(RawAmqp.channelOpen())
                .bytes(RawAmqp.publish("", "q", utf8("dribbled"), false))
                .toBytes();
        try (RawAmqp client = new RawAmqp(broker.port(Protocol.AMQP))) {
            for (byte octet : conversation) {
                client.send(new byte[] {octet});
                // A round trip on another connection, after which the broker has read this byte by itself.
                channel.messageCount("q");
            }
            await().until(() -> channel.messageCount("q") == 1);
            assertThat(drain("q")).containsExactly("dribbled");
        }
    }

    @Test
    void aSilentClientGetsHeartbeatsAndIsThenDropped() throws Exception {
        try (RawAmqp client = new RawAmqp(broker.port(Protocol.AMQP))) {
            client.send(RawAmqp.protocolHeader()).expect(10, 10);
            client.send(RawAmqp.startOk()).expect(10, 30);
            client.send(RawAmqp.tuneOk(1), RawAmqp.connectionOpen("/")).expect(10, 41);

            assertThat(client.in.readAllBytes()).startsWith(frame(8, 0, new byte[0]));
        }
    }

    @Test
    void aConsumerThatNeverReadsHoldsLittleAndStarvesNobody() throws Exception {
        int count = 1000;
        try (RawAmqp stalled = open()) {
            stalled.send(RawAmqp.consume("q", false)).expect(60, 21);
            for (int i = 0; i < count; i++) {
                channel.basicPublish("", "q", null, new byte[64 << 10]);
            }
            long ready = channel.messageCount("q");
            assertThat(ready).isGreaterThan(count * 3 / 4);
            assertThat(channel.basicGet("q", false)).isNotNull();
        }
        await().until(() -> channel.messageCount("q") == count - 1);
    }

    private RawAmqp open() throws IOException {
        return RawAmqp.open(broker.port(Protocol.AMQP), "/");
    }
}
