package mqsh.server.amqp1;

import mqsh.amqp1.Addresses;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.OutgoingSections;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.mqtt.Conversion;

/**
 * The fields that RabbitMQ converts differently for a message published over MQTT than for one published over AMQP
 * 0-9-1.
 */
final class FromMqtt {
    private FromMqtt() {}

    static OutgoingSections adjust(OutgoingSections sections, MessageProperties given) {
        FieldTable own = given.protocolFields(Conversion.PROTOCOL);
        String replyTo = own.text(Conversion.RESPONSE_TOPIC_FIELD);
        if (replyTo != null) {
            String address = Addresses.ofExchange(ExchangeDefinition.AMQ_TOPIC, Conversion.keyOf(replyTo));
            sections.set(MessageSection.PROPERTIES, Mapping.PROPERTIES.indexOf("reply-to"), Encoded.string(address))
                    .annotate(Conversion.REPLY_HEADER, null);
        }
        if (own.flag(Conversion.CORRELATED_FIELD)) {
            FieldValue id = given.has(Property.CORRELATION_ID)
                    ? given.get(Property.CORRELATION_ID)
                    : given.header(Conversion.CORRELATION_HEADER);
            byte[] data = Conversion.bytesOf(id);
            if (data != null && !String.valueOf(id).startsWith("urn:uuid:")) {
                sections.set(
                                MessageSection.PROPERTIES,
                                Mapping.PROPERTIES.indexOf("correlation-id"),
                                Encoded.binary(data))
                        .annotate(Conversion.CORRELATION_HEADER, null);
            }
        }
        return sections;
    }
}
