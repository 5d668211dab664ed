package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import mqsh.amqp1.Mapping;
import mqsh.model.DeathMarks;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;

/** A PUBLISH as a message of {@code amq.topic}, and back. */
final class TopicMessages {
    static final String EXCHANGE = ExchangeDefinition.AMQ_TOPIC;

    /**
     * The protocol field with the time of expiry on the broker's clock, so that a subscriber can be told the remaining
     * interval.
     */
    private static final String EXPIRES_AT = "expires_at";

    private TopicMessages() {}

    /** {@code atMillis} is when its expiry interval begins. */
    static Message toMessage(Publication publication, long atMillis) {
        if (!Utf8.fitsShortString(publication.topic())) {
            throw Reason.TOPIC_NAME_INVALID.because("a topic may be at most 255 bytes long");
        }
        MessageProperties properties = Conversion.BROKER.read(publication);
        if (properties.has(Property.EXPIRATION)) {
            long seconds = Packets.number(publication.properties(), MqttProperties.PUBLICATION_EXPIRY_INTERVAL, 0);
            properties = properties.withProtocolFields(
                    Conversion.PROTOCOL,
                    properties
                            .protocolFields(Conversion.PROTOCOL)
                            .with(EXPIRES_AT, FieldValue.of(atMillis + seconds * 1000)));
        }
        return new Message(EXCHANGE, Conversion.keyOf(publication.topic()), properties, publication.body());
    }

    /** The message as a PUBLISH, with its original retain flag and the QoS that its delivery mode stands for. */
    static Publication toPublication(Message message, boolean version5, long nowMillis) {
        FieldTable byProtocol = message.properties().protocolFields();
        FieldTable own = byProtocol.table(Conversion.PROTOCOL);
        MessageProperties properties = version5 && byProtocol.get(Mapping.PROTOCOL) != null
                ? FromAmqp1.adjust(message.properties())
                : message.properties();
        MqttProperties written =
                version5 ? Conversion.BROKER.write(withoutDeathMarks(properties)) : MqttProperties.NO_PROPERTIES;
        Long expiresAt = own.integer(EXPIRES_AT);
        if (version5 && expiresAt != null) {
            Packets.put(written, MqttProperties.PUBLICATION_EXPIRY_INTERVAL, Math.max(0, expiresAt - nowMillis) / 1000);
        }
        return new Publication(
                Conversion.topicOf(message.routingKey()),
                properties.persistent() ? 1 : 0,
                own.flag(Conversion.RETAIN),
                written,
                message.body());
    }

    /** RabbitMQ shows them to AMQP's clients only. A delayed will is a dead letter too. */
    private static MessageProperties withoutDeathMarks(MessageProperties properties) {
        return properties.header(DeathMarks.X_DEATH) == null ? properties : DeathMarks.removeFrom(properties);
    }
}
