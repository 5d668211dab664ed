package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.SectionFields;
import mqsh.model.FieldTable;
import mqsh.model.Message;

/** Turns AMQP 1.0 sections into messages. */
final class IncomingMessages {

    /** @param failures the header's delivery count */
    record Incoming(Message message, MessageOutline sections, boolean firstAcquirer, long failures) {}

    private IncomingMessages() {}

    static Incoming decode(MessageOutline.Cut cut, Mapping mapping, String queue) {
        MessageOutline outline = MessageOutline.parse(cut.outline());
        byte[] body = cut.body();
        FieldTable own = SectionFields.of(outline, body, mapping);
        Map<String, Encoded> annotations =
                outline.get(MessageSection.ANNOTATIONS).entries();
        Message message = new Message(
                requireNonNullElse(
                        annotations
                                .getOrDefault(SectionFields.EXCHANGE, Encoded.NULL)
                                .text(),
                        ""),
                requireNonNullElse(
                        annotations
                                .getOrDefault(SectionFields.ROUTING_KEY, Encoded.NULL)
                                .text(),
                        queue),
                FromSections.of(outline, mapping).withProtocolFields(Mapping.PROTOCOL, own),
                body);
        List<Encoded> header = outline.get(MessageSection.HEADER).elements();
        return new Incoming(
                message,
                outline,
                Boolean.TRUE.equals(
                        Encoded.field(header, Mapping.FIRST_ACQUIRER).scalar()),
                Encoded.field(header, Mapping.DELIVERY_COUNT).scalar() instanceof Number count ? count.longValue() : 0);
    }
}
