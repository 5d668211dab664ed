package mqsh.server.amqp1;

import java.util.Arrays;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.SectionFields;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/**
 * Passes an AMQP 1.0 message's sections to and from a client of AMQP 0-9-1 that has {@link SectionFields#CAPABILITY}. So
 * mqsh can move, dump and replay such a message whole.
 */
public final class SectionsOverAmqp091 {
    private SectionsOverAmqp091() {}

    /** The properties to write in a content header. */
    public static byte[] delivered(Message message) {
        KeptSections kept = KeptSections.of(message.properties());
        if (kept == null) {
            return message.properties().encoded();
        }
        try {
            FieldTable own = SectionFields.of(kept.outline(), message.body(), Mapping.CONVERTED);
            return message.properties()
                    .withProtocolFields(Mapping.PROTOCOL, own)
                    .stored();
        } catch (InvalidValueException malformed) {
            // The broker accepts a message without checking the inside of its body, or of a nested value.
            return message.properties().encoded();
        }
    }

    /** The message to route. Its sections are built anew from the client's fields, so that they fit its body. */
    public static Message published(Message message) {
        MessageProperties given = message.properties();
        byte[] whole = SectionFields.toSections(given, message.body(), Mapping.CONVERTED)
                .payload()
                .toBytes();
        MessageOutline kept = SectionFields.outlineOf(given.protocolFields(Mapping.PROTOCOL));
        boolean plainValues = kept != null && !kept.hasEncodedBody();
        MessageOutline.Cut cut = MessageOutline.cut(whole, 0, whole.length, plainValues);
        if (!Arrays.equals(cut.body(), message.body())) {
            throw new InvalidValueException("the body does not fit the message's AMQP 1.0 sections");
        }
        return message.withProperties(KeptSections.attach(given, cut.outline(), MessageOutline.parse(cut.outline())));
    }
}
