package mqsh.cli.driver.amqp1;

import java.util.Objects;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.OutgoingSections;
import mqsh.amqp1.Payload;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages into AMQP 1.0 sections. A message that was read over AMQP 1.0 keeps its sections, except for what was
 * edited.
 */
final class OutgoingMessages {
    private final Mapping usual;
    private final LossGuard losses;

    OutgoingMessages(Mapping usual, LossGuard losses) {
        this.usual = usual;
        this.losses = losses;
    }

    Payload encode(Message message) {
        MessageProperties properties = DeliveryCounts.without(message.properties());
        FieldTable own = properties.protocolFields(Mapping.PROTOCOL);
        try {
            MessageOutline kept = IncomingMessages.outlineOf(own);
            Mapping mapping = kept == null ? usual : IncomingMessages.mappingOf(own);
            requireCarried(properties, kept, mapping);
            OutgoingSections sections = new OutgoingSections(properties, message.body(), kept, mapping);
            for (String field : IncomingMessages.textFields(mapping)) {
                String text = own.text(field.replace('-', '_'));
                if (!Objects.equals(
                        text,
                        kept == null ? null : FromSections.field(kept, field).text())) {
                    sections.set(MessageSection.PROPERTIES, Mapping.PROPERTIES.indexOf(field), Encoded.of(text));
                }
            }
            if (kept != null) {
                // These describe one delivery from one queue.
                sections.set(MessageSection.HEADER, Mapping.FIRST_ACQUIRER, Encoded.NULL)
                        .set(MessageSection.HEADER, Mapping.DELIVERY_COUNT, Encoded.NULL)
                        .annotate(IncomingMessages.EXCHANGE, null)
                        .annotate(IncomingMessages.ROUTING_KEY, null);
            }
            return sections.payload();
        } catch (InvalidValueException e) {
            throw new UsageException("the message's protocol_fields.amqp1.sections cannot be read: " + e.getMessage());
        }
    }

    static boolean fitsTimeToLive(String expiration) {
        return expiration.matches("\\d{1,10}") && Long.parseLong(expiration) >>> 32 == 0;
    }

    private void requireCarried(MessageProperties properties, @Nullable MessageOutline kept, Mapping mapping) {
        if (properties.has(Property.CLUSTER_ID)) {
            losses.refuseIfResentElseWarn(
                    "the property cluster_id", "AMQP 1.0 has no such field; send over amqp:// to keep it");
        }
        String expiration = properties.text(Property.EXPIRATION);
        if (expiration != null && !fitsTimeToLive(expiration)) {
            losses.refuseUnlessForced("the expiration " + expiration, "AMQP 1.0 allows up to 49 days");
        }
        properties.headers().entries().forEach((name, value) -> {
            boolean nested = value instanceof FieldTable || value instanceof FieldValue.Array;
            if (value instanceof FieldValue.Decimal) {
                losses.refuseUnlessForced("the type of the header '" + name + "'", "a decimal is sent as text");
            } else if (nested
                    && !mapping.isAnnotation(name)
                    && (kept == null
                            || !value.equals(FromSections.of(kept, mapping).header(name)))) {
                losses.refuseUnlessForced(
                        "the header '" + name + "'",
                        "an AMQP 1.0 application property holds no list or table; send over amqp:// to keep it");
            }
        });
    }
}
