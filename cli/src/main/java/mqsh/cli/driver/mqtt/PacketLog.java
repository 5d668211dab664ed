package mqsh.cli.driver.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import java.util.Map;
import mqsh.cli.driver.net.TraceLog;
import mqsh.model.account.SecretPatterns;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/** Shows one broker's packets for {@code --verbose}, without the password and with stars for whatever may be a secret. */
final class PacketLog {
    static final String SENT = "> ";
    static final String RECEIVED = "< ";

    private static final Map<Integer, String> PROPERTY_NAMES = Map.ofEntries(
            Map.entry(MqttProperties.PAYLOAD_FORMAT_INDICATOR, "payload-format"),
            Map.entry(MqttProperties.PUBLICATION_EXPIRY_INTERVAL, "message-expiry"),
            Map.entry(MqttProperties.CONTENT_TYPE, "content-type"),
            Map.entry(MqttProperties.RESPONSE_TOPIC, "response-topic"),
            Map.entry(MqttProperties.CORRELATION_DATA, "correlation-data"),
            Map.entry(MqttProperties.SESSION_EXPIRY_INTERVAL, "session-expiry"),
            Map.entry(MqttProperties.SERVER_KEEP_ALIVE, "keep-alive"),
            Map.entry(MqttProperties.REASON_STRING, "reason-string"),
            Map.entry(MqttProperties.RECEIVE_MAXIMUM, "receive-maximum"),
            Map.entry(MqttProperties.MAXIMUM_QOS, "maximum-qos"),
            Map.entry(MqttProperties.RETAIN_AVAILABLE, "retain-available"),
            Map.entry(MqttProperties.MAXIMUM_PACKET_SIZE, "maximum-packet-size"));

    final TraceLog lines = new TraceLog();

    /** For any packet but a PUBLISH. */
    void packet(String direction, MqttMessage packet) {
        if (!lines.isOn()) {
            return;
        }
        StringBuilder line =
                new StringBuilder(direction).append(packet.fixedHeader().messageType());
        if (packet.variableHeader() instanceof MqttMessageIdVariableHeader header) {
            field(line, "id", header.messageId());
        }
        if (packet instanceof MqttConnectMessage connect) {
            boolean version5 = connect.variableHeader().version() == 5;
            field(line, "version", version5 ? "5" : "3.1.1");
            field(line, "client-id", connect.payload().clientIdentifier());
            field(line, "user", connect.payload().userName());
            field(line, "clean-start", connect.variableHeader().isCleanSession());
            properties(line, version5 ? connect.variableHeader().properties() : MqttProperties.NO_PROPERTIES);
        } else if (packet instanceof MqttConnAckMessage connack) {
            field(
                    line,
                    "reason",
                    Reason.describe(connack.variableHeader().connectReturnCode().byteValue()));
            field(line, "session-present", connack.variableHeader().isSessionPresent());
            properties(line, connack.variableHeader().properties());
        } else if (packet instanceof MqttSubscribeMessage subscribe) {
            subscribe.payload().topicSubscriptions().forEach(asked -> field(line, "filter", asked.topicFilter()));
        } else if (packet instanceof MqttUnsubscribeMessage unsubscribe) {
            unsubscribe.payload().topics().forEach(filter -> field(line, "filter", filter));
        } else if (packet instanceof MqttSubAckMessage suback) {
            suback.payload()
                    .reasonCodes()
                    .forEach(code -> field(
                            line,
                            Reason.isFailure(code) ? "reason" : "qos",
                            Reason.isFailure(code) ? Reason.describe(code) : code));
        } else if (Packets.reasonOf(packet) != 0) {
            field(line, "reason", Reason.describe(Packets.reasonOf(packet)));
            properties(line, Packets.propertiesOf(packet));
        }
        lines.note(line.toString());
    }

    /** @param packetId 0 at QoS 0 */
    void publish(String direction, Publication publication, int packetId, boolean duplicate) {
        if (!lines.isOn()) {
            return;
        }
        StringBuilder line = new StringBuilder(direction).append("PUBLISH");
        field(line, "id", packetId == 0 ? null : packetId);
        field(line, "topic", publication.topic());
        field(line, "qos", publication.qos());
        field(line, "retain", publication.retain() ? true : null);
        field(line, "dup", duplicate ? true : null);
        properties(line, publication.properties());
        if (publication.body().length > 0) {
            line.append(" | ").append(TraceLog.excerpt(publication.body()));
        }
        lines.note(line.toString());
    }

    private static void properties(StringBuilder line, MqttProperties properties) {
        for (MqttProperties.MqttProperty<?> property : properties.listAll()) {
            String name = PROPERTY_NAMES.get(property.propertyId());
            if (property instanceof MqttProperties.UserProperties pairs) {
                pairs.value()
                        .forEach(pair -> field(
                                line,
                                pair.key,
                                SecretPatterns.isSecretHeader(pair.key, pair.value) ? "***" : pair.value));
            } else if (name != null && property.value() instanceof Integer number) {
                field(line, name, Integer.toUnsignedLong(number));
            } else if (name != null) {
                field(
                        line,
                        name,
                        property.value() instanceof byte[] bytes ? TraceLog.excerpt(bytes) : property.value());
            }
        }
    }

    private static void field(StringBuilder line, String name, @Nullable Object value) {
        if (value != null) {
            line.append(' ').append(name).append(':').append(value);
        }
    }
}
