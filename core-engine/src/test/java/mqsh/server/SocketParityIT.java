package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import mqsh.model.FieldTable;
import mqsh.testing.RabbitMq;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client sees at the socket, on RabbitMQ and on the embedded broker alike. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"RabbitMQ", "embedded"})
class SocketParityIT {
    private final EmbeddedBroker embedded;
    private final int port;

    SocketParityIT(String broker) {
        this.embedded = broker.equals("embedded") ? EmbeddedBroker.start() : null;
        this.port = embedded == null ? RabbitMq.node().amqpPort() : embedded.port(Protocol.AMQP);
    }

    @AfterEach
    void stop() {
        if (embedded != null) {
            embedded.close();
        }
    }

    @Test
    void afterCloseOkItReadsOnAndAnswersASecondClose() throws Exception {
        try (RawAmqp client = RawAmqp.open(port, "/")) {
            client.send(RawAmqp.connectionClose()).expect(10, 51);
            for (int i = 0; i < 100; i++) {
                client.send(RawAmqp.publish("", "nowhere", new byte[10_000], false));
            }
            assertThatCode(() -> client.send(RawAmqp.connectionClose()).expect(10, 51))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aHeartbeatOnAChannelIsFatalAndACloseThatCrossesItsOwnIsAnswered() throws Exception {
        try (RawAmqp client = RawAmqp.open(port, "/")) {
            assertThat(client.send(RawAmqp.frame(8, 1, new byte[0]))
                            .expect(10, 50)
                            .uint16())
                    .isEqualTo(505);
            client.send(RawAmqp.connectionClose()).expect(10, 51);
        }
    }

    @Test
    void theLimitIsOnHowManyChannelsAreOpenAndNotOnTheirNumbers() throws Exception {
        try (RawAmqp client = new RawAmqp(port)) {
            client.send(RawAmqp.protocolHeader()).expect(10, 10);
            client.send(RawAmqp.startOk()).expect(10, 30);
            client.send(
                            RawAmqp.method(
                                    0, 10, 31, m -> m.uint16(1).uint32(131_072).uint16(0)),
                            RawAmqp.connectionOpen("/"))
                    .expect(10, 41);
            client.send(RawAmqp.method(65_535, 20, 10, m -> m.octet(0))).expect(20, 11);
            assertThat(client.send(RawAmqp.channelOpen()).expect(10, 50).uint16())
                    .isEqualTo(530);
        }
    }

    @Test
    void aHandshakeMayTakeEightKilobytes() throws Exception {
        assertThat(isTunedAfterPadding(8000)).isTrue();
        assertThat(isTunedAfterPadding(8200)).isFalse();
    }

    private boolean isTunedAfterPadding(int bytes) throws IOException {
        try (RawAmqp client = new RawAmqp(port)) {
            client.send(RawAmqp.protocolHeader()).expect(10, 10);
            FieldTable padding =
                    FieldTable.builder().put("padding", "x".repeat(bytes)).build();
            client.send(RawAmqp.method(
                    0,
                    10,
                    11,
                    m -> m.table(padding)
                            .shortString("PLAIN")
                            .longBytes(utf8("\0guest\0guest"))
                            .shortString("en_US")));
            try {
                client.expect(10, 30);
                return true;
            } catch (IOException refused) {
                return false;
            }
        }
    }
}
