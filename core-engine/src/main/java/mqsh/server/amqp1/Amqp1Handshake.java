package mqsh.server.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.stream.Stream;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.Frames;
import mqsh.broker.BrokerNode;
import mqsh.broker.access.Users;
import mqsh.model.FieldTable;
import mqsh.model.account.User;
import mqsh.server.net.SocketEnds;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** Everything up to the open frames: the login, and the limits that both sides agree on. */
final class Amqp1Handshake {
    static final int IDLE_MILLIS = 60_000;

    private static final int MAX_SESSIONS = 64;
    private static final String VHOST_PREFIX = "vhost:";

    private final SocketEnds ends;
    private String mechanism = "";
    private @Nullable User user;
    private Open peer = new Open();
    private FieldTable clientProperties = FieldTable.EMPTY;

    Amqp1Handshake(SocketEnds ends) {
        this.ends = ends;
    }

    SaslMechanisms mechanisms() {
        return new SaslMechanisms()
                .setSaslServerMechanisms(Stream.of("PLAIN", "ANONYMOUS", "EXTERNAL")
                        .limit(ends.certifiedName() == null ? 2 : 3)
                        .map(Symbol::valueOf)
                        .toArray(Symbol[]::new));
    }

    /** As on RabbitMQ, an anonymous client logs in as guest with the password guest. */
    boolean logIn(String chosen, byte[] response, Users users) {
        mechanism = chosen;
        String[] plain = new String(response, UTF_8).split("\0", 3);
        String certified = ends.certifiedName();
        user = switch (chosen) {
            case "PLAIN" -> plain.length == 3 ? users.authenticate(plain[1], plain[2], ends.isLoopback()) : null;
            case "ANONYMOUS" -> users.authenticate(Users.GUEST, Users.GUEST, ends.isLoopback());
            case "EXTERNAL" -> certified == null ? null : users.identify(certified, ends.isLoopback());
            default -> null;
        };
        return user != null;
    }

    User user() {
        return requireNonNull(user);
    }

    void opened(Open open, Amqp1Frame frame) {
        peer = open;
        clientProperties = FieldValues.toTable(Encoded.field(frame.fields(), 9));
        if (open.getMaxFrameSize() < Frames.MIN_FRAME_BYTES) {
            throw Amqp1Refusal.ofConnection(
                    AmqpError.FRAME_SIZE_TOO_SMALL,
                    "max_frame_size (" + open.getMaxFrameSize() + ") < minimum maximum frame size (512)");
        }
        if (open.getIdleTimeout() > 0 && open.getIdleTimeout() < 1000) {
            throw Amqp1Refusal.ofConnection(
                    AmqpError.NOT_ALLOWED,
                    "idle-time-out (" + open.getIdleTimeout() + " ms) < minimum idle-time-out (1000 ms)");
        }
    }

    String vhost() {
        String host = peer.getHostname();
        return host != null && host.startsWith(VHOST_PREFIX)
                ? host.substring(VHOST_PREFIX.length())
                : BrokerNode.DEFAULT_VHOST;
    }

    long peerMaxFrameBytes() {
        return peer.getMaxFrameSize();
    }

    int channelMax() {
        return Math.min(MAX_SESSIONS - 1, peer.getChannelMax());
    }

    /** Clients turn extensions on by product and version, so these are RabbitMQ's; the platform names mqsh. */
    Open answer(String clusterName) {
        return new Open()
                .setContainerId(clusterName)
                .setMaxFrameSize(Frames.MAX_FRAME_BYTES)
                .setChannelMax(channelMax())
                .setIdleTimeout(IDLE_MILLIS / 2)
                .setOfferedCapabilities(Symbol.valueOf("LINK_PAIR_V1_0"), Symbol.valueOf("ANONYMOUS-RELAY"))
                .setProperties(Map.of(
                        Symbol.valueOf("node"),
                        BrokerNode.NODE_NAME,
                        Symbol.valueOf("cluster_name"),
                        clusterName,
                        Symbol.valueOf("platform"),
                        "mqsh",
                        Symbol.valueOf("product"),
                        "RabbitMQ",
                        Symbol.valueOf("version"),
                        BrokerNode.RABBITMQ_VERSION));
    }

    FieldTable details() {
        return ends.details().toBuilder()
                .put("protocol", "AMQP 1-0")
                .put("auth_mechanism", mechanism)
                .put("container_id", peer.getContainerId())
                .put("frame_max", Frames.MAX_FRAME_BYTES)
                .put("channel_max", channelMax())
                .put("timeout", IDLE_MILLIS / 1000)
                .put("client_properties", clientProperties)
                .build();
    }
}
