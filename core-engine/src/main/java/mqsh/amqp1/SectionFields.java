package mqsh.amqp1;

import static java.util.Objects.requireNonNullElse;
import static mqsh.model.ProtocolFieldNames.MAPPING;
import static mqsh.model.ProtocolFieldNames.SECTIONS;
import static mqsh.model.ProtocolFieldNames.UNCONVERTED;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A message's sections as the protocol fields that users see and edit, and back. The fields hold the sections
 * themselves too, so that whatever is not edited is sent again unchanged.
 */
public final class SectionFields {
    /** mqsh and the embedded broker announce this over AMQP 0-9-1. They then append these fields to a content header. */
    public static final String CAPABILITY = "mqsh_amqp1_sections";

    /**
     * The limit on a content header with these fields, in place of {@code frame_max}. It holds sections of up to
     * {@link MessageOutline#MAX_BYTES}, and the headers that they convert to.
     */
    public static final int MAX_HEADER_BYTES = 16 << 20;

    public static final String EXCHANGE = "x-exchange";
    public static final String ROUTING_KEY = "x-routing-key";

    private static final int MAX_SHOWN_VALUE_BYTES = 64 << 10;

    /** The fields that are left out if they are too long for the property that they map to. */
    private static final List<String> SHORT_PROPERTIES =
            List.of("user-id", "reply-to", "content-type", "content-encoding", "group-id");

    private SectionFields() {}

    public static FieldTable of(MessageOutline outline, byte[] body, Mapping mapping) {
        FieldTable.Builder own = FieldTable.builder();
        textFields(outline, mapping)
                .forEach(field -> own.put(
                        field.replace('-', '_'),
                        FromSections.field(outline, field).text()));
        if (outline.hasEncodedBody() && body.length > 0 && body.length <= MAX_SHOWN_VALUE_BYTES) {
            own.put(
                    "value",
                    FieldValues.toField(Encoded.at(body, 0, body.length).described()));
        }
        List<String> unconverted = unconverted(outline, mapping);
        return own.put(UNCONVERTED, unconverted.isEmpty() ? null : FieldValue.ofTexts(unconverted))
                .put(MAPPING, mapping.name().toLowerCase(Locale.ROOT))
                .put(SECTIONS, new FieldValue.Binary(FieldType.BYTES, outline.toBytes()))
                .build();
    }

    /** Null for a message that came by another protocol. */
    public static @Nullable MessageOutline outlineOf(FieldTable own) {
        return own.get(SECTIONS) instanceof FieldValue.Binary kept ? MessageOutline.parse(kept.bytes()) : null;
    }

    /** The mapping that the message was read by, or {@code usual} if it came by another protocol. */
    public static Mapping mappingOf(FieldTable own, Mapping usual) {
        if (!(own.get(SECTIONS) instanceof FieldValue.Binary)) {
            return usual;
        }
        return switch (requireNonNullElse(own.text(MAPPING), "")) {
            case "standard" -> Mapping.STANDARD;
            case "converted" -> Mapping.CONVERTED;
            default -> Mapping.RABBITMQ;
        };
    }

    /**
     * Whether these fields go along to the embedded broker over AMQP 0-9-1. It reads sections by RabbitMQ's rules only.
     * A message that RabbitMQ may have converted from AMQP 0-9-1 goes without them, as it was first published.
     */
    public static boolean goOverAmqp091(FieldTable own) {
        Mapping mapping = mappingOf(own, Mapping.STANDARD);
        return mapping == Mapping.CONVERTED || (mapping == Mapping.RABBITMQ && own.get(UNCONVERTED) != null);
    }

    /** The sections to send for a message: those that it came with, if any, and its edits. */
    public static OutgoingSections toSections(MessageProperties properties, byte[] body, Mapping usual) {
        FieldTable own = properties.protocolFields(Mapping.PROTOCOL);
        MessageOutline kept = outlineOf(own);
        Mapping mapping = mappingOf(own, usual);
        OutgoingSections sections = new OutgoingSections(properties, body, kept, mapping);
        for (String field : textFields(kept, mapping)) {
            String text = own.text(field.replace('-', '_'));
            if (!Objects.equals(
                    text, kept == null ? null : FromSections.field(kept, field).text())) {
                sections.set(MessageSection.PROPERTIES, Mapping.PROPERTIES.indexOf(field), Encoded.of(text));
            }
        }
        if (kept != null) {
            // These describe one delivery from one queue.
            sections.set(MessageSection.HEADER, Mapping.FIRST_ACQUIRER, Encoded.NULL)
                    .set(MessageSection.HEADER, Mapping.DELIVERY_COUNT, Encoded.NULL)
                    .annotate(EXCHANGE, null)
                    .annotate(ROUTING_KEY, null);
        }
        return sections;
    }

    /** The text fields of the properties section that map to no message property. */
    private static List<String> textFields(@Nullable MessageOutline outline, Mapping mapping) {
        if (mapping != Mapping.STANDARD) {
            return List.of("to", "subject", "reply-to-group-id");
        }
        return outline == null || typeHoldsSubject(outline)
                ? List.of("to", "group-id", "reply-to-group-id")
                : List.of("to", "subject", "group-id", "reply-to-group-id");
    }

    /** The property {@code type} holds only 255 bytes, and an encoded body needs it for its mark. */
    private static boolean typeHoldsSubject(MessageOutline outline) {
        Encoded subject = FromSections.field(outline, "subject");
        return subject.isNull() || (!outline.hasEncodedBody() && FromSections.shortString(subject) != null);
    }

    /**
     * The parts that other protocols cannot carry. The {@code to} address does not count, nor an expiry time beside a
     * time to live.
     */
    private static List<String> unconverted(MessageOutline outline, Mapping mapping) {
        List<String> fields = new ArrayList<>(textFields(outline, mapping));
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
        for (String field : SHORT_PROPERTIES) {
            Encoded value = FromSections.field(outline, field);
            if (!value.isNull() && !fields.contains(field) && FromSections.shortString(value) == null) {
                parts.add("a " + field + " of over " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes");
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
}
