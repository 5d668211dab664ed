package mqsh.cli.driver.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.List;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.UserProperties;
import org.jspecify.annotations.Nullable;

/** Converts a message to a PUBLISH, and fails if a part of it would be lost. */
final class ToMqtt {
    private static final String TOPIC_PREFIX = "topic://";
    private static final List<Property> CARRIED = List.of(
            Property.CONTENT_TYPE, Property.HEADERS, Property.CORRELATION_ID, Property.REPLY_TO, Property.EXPIRATION);

    private final PublishRequest request;
    private final LossGuard losses;

    ToMqtt(String broker, PublishRequest request) {
        this.request = request;
        this.losses = new LossGuard(broker, request);
    }

    /** A message that is being resent always goes at QoS 1, since only that is confirmed. */
    Publication convert(String topic, Message message, boolean version5) {
        MessageProperties properties =
                request.isResend() ? DeliveryCounts.without(message.properties()) : message.properties();
        int qos = properties.persistent() || request.isResend() ? 1 : 0;
        boolean retain = request.options().has(DriverOption.RETAIN);
        if (Conversion.isBare(properties)) {
            return new Publication(topic, qos, retain, MqttProperties.NO_PROPERTIES, message.body());
        }

        FieldTable own = properties.protocolFields(Conversion.PROTOCOL);
        checkProperties(properties, version5);
        if (!version5 && !own.with(Conversion.RETAIN, null).isEmpty()) {
            losses.refuseUnlessForced("the properties of MQTT 5", "this connection speaks MQTT 3.1.1");
        }
        MqttProperties written = version5 ? write(properties) : MqttProperties.NO_PROPERTIES;
        return new Publication(topic, qos, retain || own.flag(Conversion.RETAIN), written, message.body());
    }

    private void checkProperties(MessageProperties properties, boolean version5) {
        for (Property property : Property.ALL) {
            FieldValue value = properties.get(property);
            boolean saysNothing = value == null
                    || property == Property.DELIVERY_MODE
                    || (property == Property.PRIORITY && properties.priority() == 0)
                    || (value instanceof FieldTable headers && headers.isEmpty());
            if (saysNothing) {
                continue;
            }
            String part = property == Property.HEADERS ? "headers" : "the property " + property.label();
            if (!CARRIED.contains(property)) {
                losses.refuseUnlessForced(part, "MQTT has none like it");
            } else if (!version5) {
                losses.refuseUnlessForced(part, "this connection speaks MQTT 3.1.1");
            } else if (property == Property.CONTENT_TYPE && !isString(value)) {
                losses.refuseUnlessForced(part, "it is not text");
            }
        }
    }

    private MqttProperties write(MessageProperties properties) {
        properties.headers().entries().forEach((name, value) -> checkHeader(name, value, properties));
        MqttProperties written = Conversion.CLIENT.write(withResponseTopic(properties));
        FieldValue expiration = properties.get(Property.EXPIRATION);
        if (expiration != null) {
            Packets.put(written, MqttProperties.PUBLICATION_EXPIRY_INTERVAL, seconds(expiration.toString()));
        }
        return written;
    }

    private void checkHeader(String name, FieldValue value, MessageProperties properties) {
        if (name.equals(Conversion.CORRELATION_HEADER)
                && !properties.has(Property.CORRELATION_ID)
                && value instanceof FieldValue.Binary data
                && data.bytes().length <= Packets.MAX_UINT16) {
            return;
        }
        String text = UserProperties.asText(value);
        if (text == null || !Packets.isString(text) || !Packets.isString(name)) {
            losses.refuseUnlessForced(
                    "the header '" + name + "'", "a user property is text of at most 65,535 bytes, without NUL");
        } else if (!(value instanceof FieldValue.Text)) {
            losses.refuseIfResentElseWarn("the type of the header '" + name + "'", "a user property is text");
        }
    }

    private MessageProperties withResponseTopic(MessageProperties properties) {
        if (!properties.has(Property.REPLY_TO)) {
            return properties;
        }
        String given = properties.text(Property.REPLY_TO);
        String topic = given != null && given.startsWith(TOPIC_PREFIX) ? given.substring(TOPIC_PREFIX.length()) : given;
        if (topic == null || !Topics.isName(topic)) {
            losses.refuseUnlessForced("the property reply_to", "it is no topic");
            return properties.without(Property.REPLY_TO);
        }
        return properties.with(Property.REPLY_TO, FieldValue.of(topic));
    }

    /** Rounded up, and at least 1: to some brokers 0 means at once, and to others never. */
    private static long seconds(String millis) {
        if (!millis.matches("\\+?\\d{1,18}")) {
            throw new UsageException("the expiration '" + millis + "' is not a number of milliseconds");
        }
        return Math.min(Packets.MAX_UINT32, Math.max(1, (Long.parseLong(millis) + 999) / 1000));
    }

    private static boolean isString(@Nullable FieldValue value) {
        return value instanceof FieldValue.Text text && Packets.isString(text.value());
    }
}
