package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Turns AMQP 1.0 sections into messages. The sections are kept in the protocol fields, so that they can be sent again
 * unchanged.
 */
final class IncomingMessages {
    static final String EXCHANGE = "x-exchange";
    static final String ROUTING_KEY = "x-routing-key";

    private static final String SECTIONS = "sections";
    private static final String MAPPING = "mapping";
    private static final int MAX_SHOWN_VALUE_BYTES = 64 << 10;

    /** @param failures the header's delivery count */
    record Incoming(Message message, MessageOutline sections, boolean firstAcquirer, long failures) {}

    private IncomingMessages() {}

    /** Null for a message that came by another protocol. */
    static @Nullable MessageOutline outlineOf(FieldTable own) {
        return own.get(SECTIONS) instanceof FieldValue.Binary kept ? MessageOutline.parse(kept.bytes()) : null;
    }

    static Mapping mappingOf(FieldTable own) {
        return "standard".equals(own.text(MAPPING)) ? Mapping.STANDARD : Mapping.RABBITMQ;
    }

    /** The text fields of the properties section that map to no message property. Users can see and edit them. */
    static List<String> textFields(Mapping mapping) {
        return List.of("to", mapping == Mapping.STANDARD ? "group-id" : "subject", "reply-to-group-id");
    }

    /**
     * The parts that other protocols cannot carry. The {@code to} address does not count, nor an expiry time beside a
     * time to live.
     */
    private static List<String> unconverted(MessageOutline outline, Mapping mapping) {
        List<String> fields = new ArrayList<>(textFields(mapping));
        fields.remove("to");
        fields.add("group-sequence");
        if (Encoded.field(outline.get(MessageSection.HEADER).elements(), Mapping.TTL)
                .isNull()) {
            fields.add("absolute-expiry-time");
        }
        List<String> parts = new ArrayList<>();
        for (String field : fields) {
            Encoded value = FromSections.field(outline, field);
            if (!value.isNull() && !(value.scalar() instanceof Number number && number.longValue() == 0)) {
                parts.add("the " + field);
            }
        }
        if (!outline.get(MessageSection.FOOTER).isNull()) {
            parts.add("the footer");
        }
        outline.get(MessageSection.APPLICATION_PROPERTIES).entries().forEach((name, value) -> {
            if (!Utf8.fitsShortString(name) || !FieldValues.isExact(value)) {
                parts.add("the exact value of the property '" + name + "'");
            }
        });
        return parts;
    }

    static Incoming decode(MessageOutline.Cut cut, Mapping mapping, String queue) {
        MessageOutline outline = MessageOutline.parse(cut.outline());
        FieldTable.Builder own = FieldTable.builder();
        textFields(mapping)
                .forEach(field -> own.put(
                        field.replace('-', '_'),
                        FromSections.field(outline, field).text()));
        byte[] body = cut.body();
        if (outline.hasEncodedBody() && body.length > 0 && body.length <= MAX_SHOWN_VALUE_BYTES) {
            own.put(
                    "value",
                    FieldValues.toField(Encoded.at(body, 0, body.length).described()));
        }
        List<String> unconverted = unconverted(outline, mapping);
        own.put(LossGuard.UNCONVERTED, unconverted.isEmpty() ? null : FieldValue.ofTexts(unconverted));
        own.put(MAPPING, mapping.name().toLowerCase(Locale.ROOT))
                .put(SECTIONS, new FieldValue.Binary(FieldType.BYTES, cut.outline()));
        Map<String, Encoded> annotations =
                outline.get(MessageSection.ANNOTATIONS).entries();
        Message message = new Message(
                requireNonNullElse(
                        annotations.getOrDefault(EXCHANGE, Encoded.NULL).text(), ""),
                requireNonNullElse(
                        annotations.getOrDefault(ROUTING_KEY, Encoded.NULL).text(), queue),
                FromSections.of(outline, mapping).withProtocolFields(Mapping.PROTOCOL, own.build()),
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
