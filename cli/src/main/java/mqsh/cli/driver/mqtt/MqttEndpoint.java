package mqsh.cli.driver.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.model.FieldWriter;
import mqsh.mqtt.MqttRefusal;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/** Opens connections for an MQTT URL. It uses MQTT 5, unless the broker knows only 3.1.1. */
final class MqttEndpoint {
    private static final String CLIENT_ID = "clientId";
    private static final String VERSION = "version";
    private static final int MAX_HEAD_BYTES = 1 << 20;
    private static final int CONNACK_TYPE = 0x20;

    /** A CONNACK of MQTT 3.1.1 that refuses the version. */
    private static final byte[] OLDER_ONLY = {CONNACK_TYPE, 2, 0, 1};

    final PacketLog log = new PacketLog();

    private final Target target;
    private final BrokerUrl url;
    private final Environment environment;
    private final boolean secure;
    private final String vhost;
    private final HostOrder order = new HostOrder();

    private volatile boolean version5;

    MqttEndpoint(Target target, Environment environment) {
        this.target = target;
        this.url = target.url();
        this.environment = environment;
        this.secure = url.scheme().equals("mqtts");
        String named = requireNonNullElse(
                target.vhost(),
                url.path().isEmpty() ? "" : BrokerUrl.decode(url.path().substring(1)));
        this.vhost = named.equals("/") ? "" : named;
        String version = url.query().getOrDefault(VERSION, "5");
        this.version5 = version.equals("5");

        url.host();
        WebClients.requireTlsForCertificates(target, secure, "mqtts");
        if (!List.of(CLIENT_ID, VERSION).containsAll(url.query().keySet()) || !(version5 || version.equals("3.1.1"))) {
            throw new UsageException("an MQTT URL takes only the parameters clientId=ID and version=3.1.1");
        }
        if ("".equals(clientId())) {
            throw new UsageException("clientId in the URL is empty. Give it a value, or leave it out");
        }
        if (!vhost.isEmpty() && url.user() == null) {
            throw new UsageException(
                    "'" + vhost + "' would be a virtual host of RabbitMQ, which needs a user in the URL."
                            + " A topic is an argument: topic://" + vhost);
        }
    }

    String name() {
        return new BrokerUrl(
                        url.scheme(),
                        url.user(),
                        null,
                        url.hosts(),
                        vhost.isEmpty() ? "" : "/" + BrokerUrl.encode(vhost),
                        url.query())
                .toString();
    }

    /** The client identifier in the URL, or null. */
    @Nullable
    String clientId() {
        return url.query().get(CLIENT_ID);
    }

    /** {@code window} is how many unacknowledged messages the broker may send. */
    MqttClientConnection dial(ClientIdentity identity, int window) {
        if (!Packets.isString(identity.clientId()) || !Packets.isString(vhost + url.user())) {
            throw new UsageException(
                    "a client identifier or a user name may be at most 65,535 bytes long, without NUL");
        }
        SSLContext tls = secure ? Tls.context(target.tls(), environment) : null;
        return order.first(url.hosts(), host -> dial(host, tls, identity, window));
    }

    private MqttClientConnection dial(
            BrokerUrl.Host host, @Nullable SSLContext tls, ClientIdentity identity, int window) {
        try {
            MqttClientConnection connection = version5 ? attempt(host, tls, true, identity, window) : null;
            if (connection == null && version5) {
                // Some brokers refuse MQTT 5 by closing the connection. To rule out a network fault, mqsh falls back
                // only if 3.1.1 works and 5 then fails again.
                requireOpen(attempt(host, tls, false, ClientIdentity.fresh(), 1))
                        .close();
                connection = attempt(host, tls, true, identity, window);
                version5 = connection != null;
            }
            return connection != null ? connection : requireOpen(attempt(host, tls, false, identity, window));
        } catch (EOFException e) {
            throw new CannotConnectException(name(), e)
                    .and("Check that this port speaks MQTT" + (secure ? "" : " without TLS"));
        } catch (IOException | MqttRefusal e) {
            throw new CannotConnectException(name(), e);
        }
    }

    private static MqttClientConnection requireOpen(@Nullable MqttClientConnection connection) throws EOFException {
        if (connection == null) {
            throw new EOFException("the server closed the connection");
        }
        return connection;
    }

    /** Null if the broker refuses that version, or closes the connection without a CONNACK. */
    private @Nullable MqttClientConnection attempt(
            BrokerUrl.Host host, @Nullable SSLContext tls, boolean asVersion5, ClientIdentity identity, int window)
            throws IOException {
        Socket plain = new Socket();
        MqttClientConnection connection = null;
        try {
            Duration timeout = ResponseTimeout.atMost(target.connectTimeout());
            Socket socket = Sockets.open(plain, host.name(), host.portOr(secure ? 8883 : 1883), timeout, tls);
            connection = shakeHands(plain, socket, connect(asVersion5, identity, window), identity);
            return connection;
        } finally {
            if (connection == null) {
                Sockets.closeQuietly(plain);
            }
        }
    }

    private @Nullable MqttClientConnection shakeHands(
            Socket plain, Socket socket, MqttMessage hello, ClientIdentity identity) throws IOException {
        PacketCodec codec = new PacketCodec(MAX_HEAD_BYTES, PacketCodec.MAX_PACKET_BYTES);
        FieldWriter connect = new FieldWriter();
        codec.write(hello, connect);
        log.packet(PacketLog.SENT, hello);
        socket.getOutputStream().write(connect.array(), 0, connect.size());

        byte[] start = socket.getInputStream().readNBytes(OLDER_ONLY.length);
        if (start.length == 0 || (codec.isVersion5() && Arrays.equals(start, OLDER_ONLY))) {
            log.lines.note(PacketLog.RECEIVED
                    + (start.length == 0 ? "closed without a CONNACK" : "CONNACK of 3.1.1 that refuses the version"));
            return null;
        }
        if (start[0] != CONNACK_TYPE) {
            throw new EOFException("what answered is no MQTT broker");
        }
        codec.append(ByteBuffer.wrap(start));
        byte[] buffer = new byte[512];
        PacketCodec.Packet answer;
        while ((answer = codec.next()) == null) {
            int count = socket.getInputStream().read(buffer);
            if (count < 0) {
                throw new EOFException("the server closed the connection");
            }
            codec.append(ByteBuffer.wrap(buffer, 0, count));
        }

        MqttConnAckMessage connack = (MqttConnAckMessage) answer.message();
        log.packet(PacketLog.RECEIVED, connack);
        int code = connack.variableHeader().connectReturnCode().byteValue() & 0xFF;
        if (codec.isVersion5() && code == Reason.UNSUPPORTED_PROTOCOL_VERSION.code()) {
            return null;
        }
        if (code != 0) {
            throw refusal(code);
        }
        plain.setSoTimeout(0);
        return new MqttClientConnection(name(), plain, socket, codec, identity, connack.variableHeader(), log);
    }

    /** The CONNECT sets no maximum packet size, since a broker would discard larger messages. */
    private MqttMessage connect(boolean asVersion5, ClientIdentity identity, int window) {
        MqttProperties asked = new MqttProperties();
        Packets.put(asked, MqttProperties.RECEIVE_MAXIMUM, window);
        if (identity.persistentSession()) {
            Packets.put(asked, MqttProperties.SESSION_EXPIRY_INTERVAL, Packets.MAX_UINT32);
        }
        MqttMessageBuilders.ConnectBuilder connect = MqttMessageBuilders.connect()
                .protocolVersion(asVersion5 ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1)
                .clientId(identity.clientId())
                .cleanSession(!identity.persistentSession())
                .keepAlive(MqttClientConnection.KEEP_ALIVE_SECONDS)
                .properties(asked);
        if (url.user() != null) {
            connect.username(vhost.isEmpty() ? url.user() : vhost + ":" + url.user());
        }
        if (url.password() != null) {
            connect.password(url.password().getBytes(UTF_8));
        }
        return connect.build();
    }

    private Failure refusal(int code) {
        int reason = switch (code) {
            case 1 -> Reason.UNSUPPORTED_PROTOCOL_VERSION.code();
            case 2 -> Reason.CLIENT_IDENTIFIER_NOT_VALID.code();
            case 3 -> Reason.SERVER_UNAVAILABLE.code();
            case 4 -> Reason.BAD_USER_NAME_OR_PASSWORD.code();
            case 5 -> Reason.NOT_AUTHORIZED.code();
            default -> code;
        };
        String words = name() + " refused the connection: " + Reason.describe(reason);
        if (reason == Reason.SERVER_UNAVAILABLE.code() || reason == Reason.SERVER_BUSY.code()) {
            return new UnreachableException(words);
        }
        if (reason == Reason.CLIENT_IDENTIFIER_NOT_VALID.code()) {
            return new RefusedException(words).and("Name one that it takes, with ?clientId=ID in the URL");
        }
        return new RefusedException(words)
                .and("Check the user name and the password"
                        + (vhost.isEmpty() ? "" : ", and that '" + vhost + "' is a virtual host of a RabbitMQ"));
    }
}
