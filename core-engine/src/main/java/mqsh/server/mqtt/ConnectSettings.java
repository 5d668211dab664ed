package mqsh.server.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.ASSIGNED_CLIENT_IDENTIFIER;
import static io.netty.handler.codec.mqtt.MqttProperties.AUTHENTICATION_METHOD;
import static io.netty.handler.codec.mqtt.MqttProperties.MAXIMUM_PACKET_SIZE;
import static io.netty.handler.codec.mqtt.MqttProperties.MAXIMUM_QOS;
import static io.netty.handler.codec.mqtt.MqttProperties.RECEIVE_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.SESSION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.SHARED_SUBSCRIPTION_AVAILABLE;
import static io.netty.handler.codec.mqtt.MqttProperties.TOPIC_ALIAS_MAXIMUM;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttVersion;
import mqsh.broker.service.GeneratedNames;
import mqsh.model.FieldTable;
import mqsh.model.Utf8;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Reason;
import mqsh.mqtt.UserProperties;

/** The settings that a CONNECT asks for, capped at RabbitMQ's default limits, and the CONNACK that reports them. */
final class ConnectSettings {
    static final int TOPIC_ALIASES = 16;
    static final long MAX_SESSION_SECONDS = 86_400;

    /** How many deliveries may be unacknowledged at first, as on RabbitMQ. */
    private static final int PREFETCH = 10;

    private static final int WIDE_PREFETCH = 1000;

    /** The wide prefetch for a client that sets no Receive Maximum. */
    private static final int DEFAULT_WIDE_PREFETCH = 100;

    final String clientId;
    final boolean cleanStart;
    final long sessionSeconds;
    final int keepAliveSeconds;
    final int prefetch;

    /**
     * The prefetch for a client that has shown that it keeps up. It excludes the first prefetch, whose messages may
     * still be unacknowledged.
     */
    final int widePrefetch;

    private final MqttConnectVariableHeader header;
    private final boolean assigned;

    ConnectSettings(MqttConnectMessage connect) {
        header = connect.variableHeader();
        MqttProperties asked = header.properties();
        boolean version5 = header.version() == MqttVersion.MQTT_5.protocolLevel();
        assigned = connect.payload().clientIdentifier().isEmpty();
        clientId = assigned ? GeneratedNames.unique("") : connect.payload().clientIdentifier();
        cleanStart = header.isCleanSession();
        keepAliveSeconds = header.keepAliveTimeSeconds();
        sessionSeconds = Math.min(
                MAX_SESSION_SECONDS,
                Packets.number(asked, SESSION_EXPIRY_INTERVAL, version5 || cleanStart ? 0 : MAX_SESSION_SECONDS));
        prefetch = (int) Math.min(PREFETCH, Packets.number(asked, RECEIVE_MAXIMUM, PREFETCH));
        widePrefetch =
                (int) Math.min(WIDE_PREFETCH, Packets.number(asked, RECEIVE_MAXIMUM, DEFAULT_WIDE_PREFETCH)) - prefetch;

        if (asked.getProperty(AUTHENTICATION_METHOD) != null) {
            throw Reason.BAD_AUTHENTICATION_METHOD.because("log in with a user name and a password");
        }
        if (prefetch == 0 || maxPacketBytes() == 0) {
            throw Reason.PROTOCOL_ERROR.because("the receive maximum and the maximum packet size cannot be 0");
        }
        if (assigned && !cleanStart && !version5) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because("a persistent session needs a client identifier");
        }
        if (!Utf8.fitsShortString(queue(1))) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because("a client identifier may be at most 233 bytes long");
        }
    }

    String queue(int qos) {
        return "mqtt-subscription-" + clientId + "qos" + qos;
    }

    long maxPacketBytes() {
        return Packets.number(header.properties(), MAXIMUM_PACKET_SIZE, Long.MAX_VALUE);
    }

    MqttMessage accepted(boolean sessionPresent, int maxPacketBytes) {
        MqttProperties granted = new MqttProperties();
        Packets.put(granted, MAXIMUM_QOS, 1);
        Packets.put(granted, TOPIC_ALIAS_MAXIMUM, TOPIC_ALIASES);
        Packets.put(granted, MAXIMUM_PACKET_SIZE, maxPacketBytes);
        Packets.put(granted, SHARED_SUBSCRIPTION_AVAILABLE, 0);
        Packets.put(granted, SESSION_EXPIRY_INTERVAL, sessionSeconds);
        if (assigned) {
            Packets.put(granted, ASSIGNED_CLIENT_IDENTIFIER, clientId);
        }
        return MqttMessageBuilders.connAck()
                .returnCode(MqttConnectReturnCode.CONNECTION_ACCEPTED)
                .sessionPresent(sessionPresent)
                .properties(granted)
                .build();
    }

    static MqttMessage refused(Reason reason, boolean version5) {
        MqttConnectReturnCode old = switch (reason) {
            case UNSUPPORTED_PROTOCOL_VERSION -> MqttConnectReturnCode.CONNECTION_REFUSED_UNACCEPTABLE_PROTOCOL_VERSION;
            case CLIENT_IDENTIFIER_NOT_VALID -> MqttConnectReturnCode.CONNECTION_REFUSED_IDENTIFIER_REJECTED;
            case BAD_USER_NAME_OR_PASSWORD -> MqttConnectReturnCode.CONNECTION_REFUSED_BAD_USER_NAME_OR_PASSWORD;
            case NOT_AUTHORIZED, QUOTA_EXCEEDED -> MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED;
            default -> MqttConnectReturnCode.CONNECTION_REFUSED_SERVER_UNAVAILABLE;
        };
        return MqttMessageBuilders.connAck()
                .returnCode(version5 ? MqttConnectReturnCode.valueOf((byte) reason.code()) : old)
                .build();
    }

    /** The connection's details, under the management API's field names. */
    FieldTable details() {
        FieldTable userProperties = UserProperties.asHeaders(header.properties());
        return FieldTable.builder()
                .put("protocol", "MQTT " + (header.version() == 3 ? "3-1" : header.version() == 4 ? "3-1-1" : "5-0"))
                .put("client_id", clientId)
                .put("auth_mechanism", "none")
                .put("timeout", keepAliveSeconds)
                .put(
                        "client_properties",
                        FieldTable.builder()
                                .put("client_id", clientId)
                                .put("user_property", userProperties.isEmpty() ? null : userProperties)
                                .build())
                .build();
    }
}
