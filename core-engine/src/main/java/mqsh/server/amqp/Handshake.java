package mqsh.server.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Objects;
import mqsh.amqp.Method;
import mqsh.amqp1.SectionFields;
import mqsh.broker.BrokerNode;
import mqsh.broker.access.Users;
import mqsh.broker.error.ReplyCode;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.account.User;
import mqsh.server.net.SocketEnds;
import org.jspecify.annotations.Nullable;

/** Everything before connection.open: the login, and the limits that both sides agree on. */
final class Handshake {
    static final int FRAME_MAX = 131_072;

    private static final int FRAME_MIN = 4096;
    private static final int UNTUNED_FRAME_MAX = 8192;
    private static final int CHANNEL_MAX = 2047;
    private static final int HEARTBEAT_SECONDS = 60;
    private static final List<String> CAPABILITIES = List.of(
            "publisher_confirms",
            "exchange_exchange_bindings",
            "basic.nack",
            "consumer_cancel_notify",
            "connection.blocked",
            "consumer_priorities",
            "authentication_failure_close",
            "per_consumer_qos",
            "direct_reply_to",
            SectionFields.CAPABILITY);

    private final SocketEnds ends;
    private final FrameWriter out;
    private FieldTable clientProperties = FieldTable.EMPTY;
    private String mechanism = "";
    private @Nullable User user;
    int frameMax = UNTUNED_FRAME_MAX;
    int maxIncomingFrameBytes = UNTUNED_FRAME_MAX;
    int channelMax = CHANNEL_MAX;
    int heartbeatSeconds;

    Handshake(SocketEnds ends, FrameWriter out) {
        this.ends = ends;
        this.out = out;
    }

    /** Clients turn extensions on by product and version, so these are RabbitMQ's; the platform names mqsh. */
    void start(String clusterName) {
        FieldTable.Builder capabilities = FieldTable.builder();
        CAPABILITIES.forEach(capability -> capabilities.put(capability, true));
        FieldTable server = FieldTable.builder()
                .put("capabilities", capabilities.build())
                .put("cluster_name", clusterName)
                .put("information", "The embedded, RabbitMQ-compatible broker of mqsh")
                .put("platform", "mqsh")
                .put("product", "RabbitMQ")
                .put("version", BrokerNode.RABBITMQ_VERSION)
                .build();
        String mechanisms = "PLAIN AMQPLAIN" + (ends.certifiedName() == null ? "" : " EXTERNAL");
        out.send(
                Method.CONNECTION_START,
                start -> start.octet(0)
                        .octet(9)
                        .table(server)
                        .longBytes(mechanisms.getBytes(UTF_8))
                        .longBytes("en_US".getBytes(UTF_8)));
    }

    void logIn(FieldReader startOk, Users users) {
        clientProperties = startOk.table();
        mechanism = startOk.shortString();
        user = authenticate(startOk.longBytes(), users);
        if (user == null) {
            throw ReplyCode.ACCESS_REFUSED.because("Login was refused using authentication mechanism " + mechanism
                    + ". For details see the broker logfile.");
        }
        out.send(
                Method.CONNECTION_TUNE,
                tune -> tune.uint16(CHANNEL_MAX).uint32(FRAME_MAX).uint16(HEARTBEAT_SECONDS));
    }

    void tune(FieldReader tuneOk) {
        channelMax = agreed("channel_max", tuneOk.uint16(), 1, CHANNEL_MAX);
        frameMax = agreed("frame_max", tuneOk.uint32(), FRAME_MIN, FRAME_MAX);
        maxIncomingFrameBytes = clientCan(SectionFields.CAPABILITY) ? SectionFields.MAX_HEADER_BYTES : frameMax;
        heartbeatSeconds = tuneOk.uint16();
    }

    User user() {
        return Objects.requireNonNull(user);
    }

    boolean clientCan(String capability) {
        return clientProperties.table("capabilities").flag(capability);
    }

    FieldTable details() {
        return ends.details().toBuilder()
                .put("protocol", "AMQP 0-9-1")
                .put("auth_mechanism", mechanism)
                .put("frame_max", frameMax)
                .put("channel_max", channelMax)
                .put("timeout", heartbeatSeconds)
                .put("client_properties", clientProperties)
                .build();
    }

    private @Nullable User authenticate(byte[] response, Users users) {
        switch (mechanism) {
            case "PLAIN" -> {
                String[] parts = new String(response, UTF_8).split("\0", 3);
                return parts.length == 3 ? users.authenticate(parts[1], parts[2], ends.isLoopback()) : null;
            }
            case "AMQPLAIN" -> {
                FieldTable fields = new FieldReader(response).entries();
                String name = fields.text("LOGIN");
                String password = fields.text("PASSWORD");
                return name == null || password == null ? null : users.authenticate(name, password, ends.isLoopback());
            }
            case "EXTERNAL" -> {
                String name = ends.certifiedName();
                return name == null ? null : users.identify(name, ends.isLoopback());
            }
            default -> throw ReplyCode.COMMAND_INVALID.because("unknown authentication mechanism '" + mechanism + "'");
        }
    }

    /** Zero asks for no limit, and gets the broker's. */
    private static int agreed(String name, long asked, int min, int max) {
        if (asked != 0 && (asked < min || asked > max)) {
            throw ReplyCode.NOT_ALLOWED.because(
                    "negotiated " + name + " = " + asked + " is outside the allowed " + min + " to " + max);
        }
        return asked == 0 ? max : (int) asked;
    }
}
