package mqsh.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import mqsh.model.FieldWriter;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.PacketCodec.Packet;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;

/** An MQTT client that does only what it is told, on the caller's thread. */
public final class RawMqtt implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 90_000;
    private static final int WINDOW = 20;

    public final MqttConnAckMessage connack;

    private final Socket socket;
    private final PacketCodec codec = new PacketCodec(1 << 20, PacketCodec.MAX_PACKET_BYTES);
    private final ArrayDeque<Packet> arrived = new ArrayDeque<>();
    private final byte[] buffer = new byte[8192];
    private int lastPacketId;

    public RawMqtt(int port, MqttMessageBuilders.ConnectBuilder connect) {
        try {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setTcpNoDelay(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        send(connect.build());
        connack = (MqttConnAckMessage) await(MqttMessageType.CONNACK);
    }

    /** In MQTT 5, with a session that ends with the connection. */
    public static MqttMessageBuilders.ConnectBuilder client(String clientId) {
        return MqttMessageBuilders.connect()
                .protocolVersion(MqttVersion.MQTT_5)
                .clientId(clientId)
                .cleanSession(true);
    }

    public static MqttMessageBuilders.ConnectBuilder lasting(String clientId, int seconds) {
        return client(clientId).cleanSession(false).properties(number(MqttProperties.SESSION_EXPIRY_INTERVAL, seconds));
    }

    public static MqttProperties number(int id, long value) {
        MqttProperties properties = new MqttProperties();
        Packets.put(properties, id, value);
        return properties;
    }

    public static Publication text(String topic, String body) {
        return new Publication(topic, 1, false, MqttProperties.NO_PROPERTIES, body.getBytes(UTF_8));
    }

    public void send(MqttMessage packet) {
        FieldWriter out = new FieldWriter();
        codec.write(packet, out);
        send(out.toBytes());
    }

    public void send(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Without waiting for the PUBACK. */
    public void post(Publication publication) {
        send(encode(publication, 1));
    }

    /** So many copies, each with the next packet identifier. */
    public byte[] encode(Publication publication, int copies) {
        FieldWriter out = new FieldWriter();
        for (int i = 0; i < copies; i++) {
            codec.writeHead(publication, nextPacketId(), false, Long.MAX_VALUE, out);
            out.bytes(publication.body());
        }
        return out.toBytes();
    }

    /** For a reader that is faster without the codec. */
    public InputStream input() throws IOException {
        return socket.getInputStream();
    }

    /** Returns the PUBACK's reason. */
    public int publish(Publication publication) {
        post(publication);
        return Packets.reasonOf(await(MqttMessageType.PUBACK));
    }

    public int publish(String topic, String body) {
        return publish(text(topic, body));
    }

    /** All must be accepted. */
    public void publishAll(String topic, List<String> bodies) {
        for (int from = 0; from < bodies.size(); from += WINDOW) {
            List<String> some = bodies.subList(from, Math.min(bodies.size(), from + WINDOW));
            some.forEach(body -> post(text(topic, body)));
            some.forEach(body ->
                    assertThat(Packets.reasonOf(await(MqttMessageType.PUBACK))).isZero());
        }
    }

    /** At QoS 1. */
    public RawMqtt subscribe(String filter) {
        send(MqttMessageBuilders.subscribe()
                .messageId(nextPacketId())
                .addSubscription(MqttQoS.AT_LEAST_ONCE, filter)
                .build());
        await(MqttMessageType.SUBACK);
        return this;
    }

    /** Returns once the broker has dealt with all that was sent. */
    public void settle() {
        send(MqttMessageBuilders.unsubscribe()
                .messageId(nextPacketId())
                .addTopicFilter("nothing")
                .build());
        await(MqttMessageType.UNSUBACK);
    }

    /** The next message, which is not acknowledged. */
    public Packet hear() {
        Packet packet = arrived.isEmpty() ? next() : arrived.remove();
        assertThat(packet).as("the connection is open").isNotNull();
        assertThat(packet.type()).isEqualTo(MqttMessageType.PUBLISH);
        return packet;
    }

    /** The next message, which is acknowledged. */
    public Publication take() {
        Packet packet = hear();
        if (packet.publication().qos() > 0) {
            send(Packets.puback(packet.publishId(), Reason.SUCCESS));
        }
        return packet.publication();
    }

    public String takeText() {
        return new String(take().body(), UTF_8);
    }

    /** The bodies that come before this one. */
    public List<String> takeUntil(String last) {
        List<String> bodies = new ArrayList<>();
        for (String body = takeText(); !body.equals(last); body = takeText()) {
            bodies.add(body);
        }
        return bodies;
    }

    /** Messages that come first are kept for {@link #hear}. */
    public MqttMessage await(MqttMessageType type) {
        while (true) {
            Packet packet = next();
            assertThat(packet).as("the connection is open until %s", type).isNotNull();
            if (packet.type() == type) {
                return packet.message();
            }
            if (packet.type() != MqttMessageType.PINGRESP) {
                assertThat(packet.type()).isEqualTo(MqttMessageType.PUBLISH);
                arrived.add(packet);
            }
        }
    }

    /** Says goodbye, and waits until the broker has hung up. */
    public void leave() {
        settle();
        send(Packets.disconnect(Reason.SUCCESS, MqttProperties.NO_PROPERTIES));
        while (next() != null) {
            // What is still on its way stays unacknowledged.
        }
        close();
    }

    /** Null at the end of the connection. */
    public Packet next() {
        try {
            Packet packet;
            while ((packet = codec.next()) == null) {
                int count = socket.getInputStream().read(buffer);
                if (count < 0) {
                    return null;
                }
                codec.append(ByteBuffer.wrap(buffer, 0, count));
            }
            return packet;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Without a goodbye. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int nextPacketId() {
        lastPacketId = lastPacketId % Packets.MAX_UINT16 + 1;
        return lastPacketId;
    }
}
