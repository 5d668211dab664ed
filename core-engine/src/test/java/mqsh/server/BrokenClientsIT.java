package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import mqsh.model.FieldWriter;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Crowds of broken clients on each port of a broker with a small heap, which exits if it ever runs out. */
class BrokenClientsIT {
    private static final int MEBIBYTE = 1 << 20;
    private static final byte[] STOMP_LOGIN = utf8("CONNECT\naccept-version:1.2\nlogin:guest\npasscode:guest\n\n\0");
    private static final String GUEST = "Host: localhost\r\nAuthorization: Basic Z3Vlc3Q6Z3Vlc3Q=\r\n";

    private static BrokerProcess broker;
    private static Connection bystander;
    private static Channel channel;

    private final List<Socket> crowd = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        broker = BrokerProcess.start(null, 0, "48m");
        bystander = Clients.connect(broker.url());
        channel = bystander.createChannel();
        channel.queueDeclare("q", true, false, false, null);
        channel.basicPublish("", "q", null, utf8("kept"));
    }

    @AfterEach
    void othersAreServedAndTheQueueIsIntact() throws Exception {
        try (Connection newcomer = Clients.connect(broker.url())) {
            assertThat(newcomer.createChannel().messageCount("q")).isOne();
        }
        assertThat(channel.basicGet("q", true).getBody()).isEqualTo(utf8("kept"));
        channel.basicPublish("", "q", null, utf8("kept"));
        for (Socket socket : crowd) {
            socket.close();
        }
    }

    @AfterAll
    static void stop() {
        bystander.abort();
        broker.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"AMQP", "STOMP", "HTTP"})
    void idleSocketsNoiseAndWrongProtocols(Protocol protocol) throws IOException {
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        for (int i = 0; i < 300; i++) {
            join(protocol);
        }
        for (byte[] greeting : List.of(noise, RawAmqp.protocolHeader(), STOMP_LOGIN, utf8("GET / HTTP/1.1\r\n"))) {
            join(protocol, greeting);
        }
    }

    @Test
    void halfAMessageOverAmqp() throws IOException {
        byte[] publish = RawAmqp.publish("", "q", new byte[4 * MEBIBYTE], false);
        for (int i = 0; i < 30; i++) {
            join(Protocol.AMQP, amqpLogin(), Arrays.copyOf(publish, 3 * MEBIBYTE));
        }
    }

    @Test
    void halfAMessageOverStomp() throws IOException {
        for (int i = 0; i < 30; i++) {
            join(Protocol.STOMP, STOMP_LOGIN, utf8("SEND\ndestination:/queue/q\n\n"), utf8("x".repeat(3 * MEBIBYTE)));
        }
    }

    @Test
    void halfARequestOverHttp() throws IOException {
        byte[] head = utf8("POST /api/definitions HTTP/1.1\r\n" + GUEST + "Content-Length: 1000000\r\n\r\n");
        for (int i = 0; i < 100; i++) {
            join(Protocol.HTTP, head, new byte[900_000]);
        }
    }

    @Test
    void halfAFrameOverWebSocket() throws IOException {
        byte[] upgrade = utf8("GET /ws HTTP/1.1\r\n" + GUEST + "Connection: Upgrade\r\nUpgrade: websocket\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
        byte[] frame = new FieldWriter()
                .octet(0x82)
                .octet(0xFF)
                .int64(4 * MEBIBYTE)
                .bytes(new byte[3 * MEBIBYTE])
                .toBytes();
        for (int i = 0; i < 30; i++) {
            Socket socket = join(Protocol.HTTP, upgrade);
            assertThat(socket.getInputStream().readNBytes(12)).isEqualTo(utf8("HTTP/1.1 101"));
            write(socket, frame);
        }
    }

    @Test
    void askingAndNeverReading() throws IOException {
        channel.queueDeclare("large", true, false, false, null);
        channel.basicPublish("", "large", null, new byte[2 * MEBIBYTE]);
        FieldWriter requests = new FieldWriter();
        for (int i = 0; i < 50; i++) {
            requests.bytes(RawAmqp.method(
                            1, 60, 70, m -> m.uint16(0).shortString("large").octet(0)))
                    .bytes(RawAmqp.method(1, 60, 110, m -> m.octet(1)));
        }
        for (int i = 0; i < 40; i++) {
            join(Protocol.AMQP, amqpLogin(), requests.toBytes());
            channel.queueDeclarePassive("large");
        }
        channel.queueDelete("large");
    }

    private static byte[] amqpLogin() {
        return new FieldWriter()
                .bytes(RawAmqp.protocolHeader())
                .bytes(RawAmqp.startOk())
                .bytes(RawAmqp.tuneOk(0))
                .bytes(RawAmqp.connectionOpen("/"))
                .bytes(RawAmqp.channelOpen())
                .toBytes();
    }

    private Socket join(Protocol protocol, byte[]... pieces) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), broker.ports().get(protocol));
        crowd.add(socket);
        write(socket, pieces);
        return socket;
    }

    private static void write(Socket socket, byte[]... pieces) throws IOException {
        try {
            for (byte[] piece : pieces) {
                socket.getOutputStream().write(piece);
            }
        } catch (SocketException closedByTheBroker) {
            socket.close();
        }
    }
}
