package mqsh.cli.driver.amqp1;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.cli.driver.publishing.SectionsGuard;
import mqsh.model.DeathMarks;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** What RabbitMQ does to a message that was published over AMQP 0-9-1 when it delivers it over AMQP 1.0. */
final class BrokerConversion {
    private static final List<String> FIELDS_NEVER_SET =
            List.of("to", "subject", "absolute-expiry-time", "group-sequence", "reply-to-group-id");

    /** Headers that are renamed or removed, though they do not begin with {@code x-}. */
    private static final Set<String> RENAMED = Set.of("CC", "BCC", "timestamp_in_ms");

    private static final String DEATHS = DeathMarks.X_DEATH;

    private BrokerConversion() {}

    /** False if the message has a part, a type or an encoding that the conversion never produces. */
    static boolean mayHaveMade(MessageOutline sections) {
        Map<String, Encoded> annotations =
                sections.get(MessageSection.ANNOTATIONS).entries();
        if (annotations.keySet().stream().anyMatch(name -> name.startsWith("x-amqp-1.0-"))) {
            // RabbitMQ makes whole sections from headers of this name.
            return true;
        }
        boolean bodyIsSections = Mapping.ENCODED_BODY.equals(
                annotations.getOrDefault(Mapping.TYPE, Encoded.NULL).text());
        Map<String, Encoded> own =
                sections.get(MessageSection.APPLICATION_PROPERTIES).entries();
        return (bodyIsSections
                        || (sections.hasOneDataSection()
                                && sections.get(MessageSection.FOOTER).isNull()))
                && hasConvertedFields(sections)
                && own.entrySet().stream()
                        .allMatch(entry -> !entry.getKey().startsWith("x-") && isHeaderType(entry.getValue()))
                && !hasForeignEncoding(sections);
    }

    private static boolean hasConvertedFields(MessageOutline sections) {
        String replyTo = FromSections.field(sections, "reply-to").text();
        return FIELDS_NEVER_SET.stream()
                        .allMatch(name -> FromSections.field(sections, name).isNull())
                && Stream.of("message-id", "correlation-id")
                        .map(name -> FromSections.field(sections, name))
                        .noneMatch(id -> id.isBinary() || id.scalar() instanceof UnsignedLong)
                && FieldValues.isExact(FromSections.field(sections, "creation-time"))
                && (replyTo == null || replyTo.startsWith("/queues/"));
    }

    private static boolean isHeaderType(Encoded value) {
        Object scalar = value.scalar();
        return !value.isSymbol()
                && !(scalar instanceof UnsignedLong || scalar instanceof UUID)
                && FieldValues.isExact(value);
    }

    /** The broker encodes the header section itself. If that is compact and a later one is not, a client wrote that one. */
    private static boolean hasForeignEncoding(MessageOutline sections) {
        Encoded header = sections.get(MessageSection.HEADER);
        return header.isList()
                && !header.isNeedlesslyWide()
                && (sections.get(MessageSection.PROPERTIES).isNeedlesslyWide()
                        || sections.get(MessageSection.APPLICATION_PROPERTIES).isNeedlesslyWide());
    }

    /** The same for a message whichever of the two protocols delivered it. Different messages can share one. */
    static String fingerprint(Message message) {
        MessageProperties properties = message.properties();
        CRC32C body = new CRC32C();
        if (!Mapping.ENCODED_BODY.equals(properties.text(Property.TYPE))) {
            body.update(message.body());
        }
        Map<String, String> headers = new TreeMap<>();
        properties.headers().entries().forEach((name, value) -> {
            if (!name.startsWith("x-") && !RENAMED.contains(name) && !isNested(value)) {
                headers.put(name, value.canonical().toString());
            }
        });
        String ids = properties.text(Property.MESSAGE_ID) + " " + properties.text(Property.CORRELATION_ID);
        return String.join(
                "\n",
                message.exchange(),
                message.routingKey(),
                Long.toString(body.getValue()),
                Integer.toString(properties.priority()),
                ids.toLowerCase(Locale.ROOT),
                headers.toString());
    }

    /** The properties and headers of the original that the conversion drops or changes. */
    static MessageProperties lostParts(MessageProperties original) {
        FieldTable.Builder lost = FieldTable.builder();
        original.headers().entries().forEach((name, value) -> lost.put(name, isLost(name, value) ? value : null));
        FieldTable headers = lost.build();
        return MessageProperties.of(property -> switch (property) {
            case HEADERS -> headers.isEmpty() ? null : headers;
            default -> isLost(property, original.get(property)) ? original.get(property) : null;
        });
    }

    /** The converted message's properties, with the {@link #lostParts} of its original. */
    static MessageProperties restore(MessageProperties converted, MessageProperties lost) {
        MessageProperties whole = converted;
        for (Property property : Property.ALL) {
            if (property != Property.HEADERS && lost.has(property)) {
                whole = whole.with(property, lost.get(property));
            }
        }
        for (Map.Entry<String, FieldValue> header : lost.headers().entries().entrySet()) {
            // The broker's own record of deaths is converted. Only one that a publisher sent is hidden.
            if (!header.getKey().equals(DEATHS) || converted.header(DEATHS) == null) {
                whole = whole.withHeader(header.getKey(), header.getValue());
            }
        }
        return whole;
    }

    private static boolean isLost(Property property, @Nullable FieldValue value) {
        String text = String.valueOf(value);
        return switch (property) {
            case CLUSTER_ID -> true;
            case MESSAGE_ID, CORRELATION_ID ->
                text.startsWith("urn:uuid:") && !text.equals(text.toLowerCase(Locale.ROOT));
            case EXPIRATION -> value != null && !SectionsGuard.fitsTimeToLive(text);
            case REPLY_TO -> text.isEmpty();
            default -> false;
        };
    }

    private static boolean isLost(String header, FieldValue value) {
        boolean annotation = header.startsWith("x-") || (header.equals("CC") && value instanceof FieldValue.Array);
        return (isNested(value) && !annotation) || FromSections.hides(header) || changesType(value, false);
    }

    private static boolean changesType(FieldValue value, boolean inner) {
        if (value instanceof FieldTable table) {
            return table.entries().values().stream().anyMatch(entry -> changesType(entry, true));
        } else if (value instanceof FieldValue.Array array) {
            return array.values().stream().anyMatch(element -> changesType(element, true));
        }
        return value instanceof FieldValue.Decimal
                || (inner ? value.type() == FieldType.BYTES : FieldValues.isLongText(value));
    }

    private static boolean isNested(FieldValue value) {
        return value instanceof FieldTable || value instanceof FieldValue.Array;
    }
}
