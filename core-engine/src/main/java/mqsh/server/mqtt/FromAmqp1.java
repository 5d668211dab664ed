package mqsh.server.mqtt;

import mqsh.amqp1.Addresses;
import mqsh.amqp1.Mapping;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.mqtt.Conversion;

/** The differences in how RabbitMQ converts a message to MQTT if it came over AMQP 1.0, and not over AMQP 0-9-1. */
final class FromAmqp1 {
    private static final String ENCODED_BODY_TYPE = "message/vnd.rabbitmq.amqp";

    private FromAmqp1() {}

    static MessageProperties adjust(MessageProperties given) {
        MessageProperties properties = given;
        if (Mapping.ENCODED_BODY.equals(given.text(Property.TYPE))) {
            properties = properties.with(Property.CONTENT_TYPE, FieldValue.of(ENCODED_BODY_TYPE));
        }
        String address = given.text(Property.REPLY_TO);
        Addresses.Route replyTo = address == null ? null : Addresses.parse(address);
        if (replyTo != null && replyTo.exchange().equals(TopicMessages.EXCHANGE)) {
            properties = properties.withHeader(Conversion.REPLY_HEADER, FieldValue.of(replyTo.key()));
        }
        // The header x-message-id holds an id that AMQP 0-9-1 cannot. MQTT has no message id, so it is left out.
        return properties.header("x-message-id") == null ? properties : properties.withHeader("x-message-id", null);
    }
}
