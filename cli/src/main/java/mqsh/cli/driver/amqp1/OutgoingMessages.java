package mqsh.cli.driver.amqp1;

import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SectionFields;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.UnreadableSectionsException;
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
            requireCarried(properties, SectionFields.outlineOf(own), SectionFields.mappingOf(own, usual));
            return SectionFields.toSections(properties, message.body(), usual).payload();
        } catch (InvalidValueException e) {
            throw new UnreadableSectionsException(e);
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
