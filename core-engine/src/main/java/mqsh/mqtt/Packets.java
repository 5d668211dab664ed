package mqsh.mqtt;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import org.jspecify.annotations.Nullable;

/** Short ways to make and read the small packets, and their properties. */
public final class Packets {
    /** The largest packet identifier, and the longest string in bytes. */
    public static final int MAX_UINT16 = 0xFFFF;

    public static final long MAX_UINT32 = 0xFFFF_FFFFL;

    private static final MqttFixedHeader PUBACK = header(MqttMessageType.PUBACK);

    private Packets() {}

    public static MqttFixedHeader header(MqttMessageType type) {
        boolean flagged = type == MqttMessageType.SUBSCRIBE || type == MqttMessageType.UNSUBSCRIBE;
        return new MqttFixedHeader(type, false, flagged ? MqttQoS.AT_LEAST_ONCE : MqttQoS.AT_MOST_ONCE, false, 0);
    }

    public static MqttMessage puback(int packetId, Reason reason) {
        return new MqttMessage(
                PUBACK,
                new MqttPubReplyMessageVariableHeader(packetId, (byte) reason.code(), MqttProperties.NO_PROPERTIES));
    }

    public static MqttMessage disconnect(Reason reason, MqttProperties properties) {
        return new MqttMessage(
                header(MqttMessageType.DISCONNECT),
                new MqttReasonCodeAndPropertiesVariableHeader((byte) reason.code(), properties));
    }

    public static int idOf(MqttMessage packet) {
        return ((MqttMessageIdVariableHeader) packet.variableHeader()).messageId();
    }

    /** The reason code of a PUBACK or a DISCONNECT. Before MQTT 5 it is always 0. */
    public static int reasonOf(MqttMessage packet) {
        if (packet.variableHeader() instanceof MqttPubReplyMessageVariableHeader reply) {
            return reply.reasonCode() & 0xFF;
        }
        return packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader last
                ? last.reasonCode() & 0xFF
                : 0;
    }

    /** Of a PUBACK or a DISCONNECT. */
    public static MqttProperties propertiesOf(MqttMessage packet) {
        if (packet.variableHeader() instanceof MqttPubReplyMessageVariableHeader reply) {
            return reply.properties();
        }
        return packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader last
                ? last.properties()
                : MqttProperties.NO_PROPERTIES;
    }

    /** All of MQTT's numbers are unsigned. */
    public static long number(MqttProperties properties, int id, long absent) {
        return properties.getProperty(id) instanceof MqttProperties.IntegerProperty number
                ? Integer.toUnsignedLong(number.value())
                : absent;
    }

    public static @Nullable String text(MqttProperties properties, int id) {
        return properties.getProperty(id) instanceof MqttProperties.StringProperty text ? text.value() : null;
    }

    public static void put(MqttProperties properties, int id, long number) {
        properties.add(new MqttProperties.IntegerProperty(id, (int) number));
    }

    public static void put(MqttProperties properties, int id, String text) {
        properties.add(new MqttProperties.StringProperty(id, text));
    }

    /** Whether MQTT can carry the text: it has no NUL, and at most 65,535 bytes. */
    public static boolean isString(String text) {
        return text.indexOf('\0') < 0 && (text.length() <= MAX_UINT16 / 3 || ByteBufUtil.utf8Bytes(text) <= MAX_UINT16);
    }
}
