package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.amqp1.Conversion;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.Outline;
import mqsh.amqp1.Section;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** Sections as messages. The sections go along in the protocol's own fields, so that they can be sent again unchanged. */
final class IncomingMessages {
    static final String EXCHANGE = "x-exchange";
    static final String ROUTING_KEY = "x-routing-key";

    private static final String SECTIONS = "sections";
    private static final String MAPPING = "mapping";
    private static final int MAX_SHOWN_VALUE_BYTES = 64 << 10;

    /** @param failures the header's delivery count */
    record Incoming(Message message, boolean firstAcquirer, long failures) {}

    private IncomingMessages() {}

    /** Null for a message that came by another protocol. */
    static @Nullable Outline outlineOf(FieldTable own) {
        return own.get(SECTIONS) instanceof FieldValue.Binary kept ? Outline.parse(kept.bytes()) : null;
    }

    static Mapping mappingOf(FieldTable own) {
        return "standard".equals(own.text(MAPPING)) ? Mapping.STANDARD : Mapping.RABBITMQ;
    }

    /** The fields of text that are no property of a message. They are shown, and may be edited. */
    static List<String> textFields(Mapping mapping) {
        return List.of("to", mapping == Mapping.STANDARD ? "group-id" : "subject", "reply-to-group-id");
    }

    static Incoming decode(Outline.Cut cut, Mapping mapping, String queue) {
        Outline outline = Outline.parse(cut.outline());
        FieldTable.Builder own = FieldTable.builder();
        textFields(mapping)
                .forEach(field -> own.put(
                        field.replace('-', '_'),
                        Conversion.field(outline, field).text()));
        byte[] body = cut.body();
        if (outline.hasEncodedBody() && body.length > 0 && body.length <= MAX_SHOWN_VALUE_BYTES) {
            own.put(
                    "value",
                    FieldValues.toField(Encoded.at(body, 0, body.length).described()));
        }
        own.put(MAPPING, mapping.name().toLowerCase(Locale.ROOT))
                .put(SECTIONS, new FieldValue.Binary(FieldType.BYTES, cut.outline()));
        Map<String, Encoded> annotations = outline.get(Section.ANNOTATIONS).entries();
        Message message = new Message(
                requireNonNullElse(
                        annotations.getOrDefault(EXCHANGE, Encoded.NULL).text(), ""),
                requireNonNullElse(
                        annotations.getOrDefault(ROUTING_KEY, Encoded.NULL).text(), queue),
                Conversion.of(outline, mapping).withProtocolFields(Mapping.PROTOCOL, own.build()),
                body);
        List<Encoded> header = outline.get(Section.HEADER).elements();
        return new Incoming(
                message,
                Boolean.TRUE.equals(
                        Encoded.field(header, Mapping.FIRST_ACQUIRER).scalar()),
                Encoded.field(header, Mapping.DELIVERY_COUNT).scalar() instanceof Number count ? count.longValue() : 0);
    }
}
