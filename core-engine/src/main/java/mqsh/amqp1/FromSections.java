package mqsh.amqp1;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** A message's sections, read as the properties and headers that other protocols see. */
public final class FromSections {
    private static final Set<String> INTERNAL =
            Set.of(SectionFields.EXCHANGE, SectionFields.ROUTING_KEY, DeathAnnotation.HEADER, Mapping.APP_ID);

    private final MessageOutline outline;
    private final Mapping mapping;
    private final List<Encoded> header;
    private final List<Encoded> fields;
    private final Map<String, Encoded> annotations;
    private final Map<String, FieldValue> headers = new LinkedHashMap<>(4);
    private final @Nullable FieldValue messageId;
    private final @Nullable FieldValue correlationId;

    private FromSections(MessageOutline outline, Mapping mapping) {
        this.outline = outline;
        this.mapping = mapping;
        this.header = outline.get(MessageSection.HEADER).elements();
        this.fields = outline.fields();
        this.annotations = outline.get(MessageSection.ANNOTATIONS).entries();
        this.messageId = MessageIds.toField(fieldFor(Property.MESSAGE_ID), "x-message-id", headers);
        this.correlationId = MessageIds.toField(fieldFor(Property.CORRELATION_ID), "x-correlation-id", headers);
    }

    public static MessageProperties of(MessageOutline outline, Mapping mapping) {
        return MessageProperties.of(new FromSections(outline, mapping)::get);
    }

    public static Encoded field(MessageOutline outline, String name) {
        return Encoded.field(outline.fields(), Mapping.PROPERTIES.indexOf(name));
    }

    /** Whether an annotation of this name does not become a header. */
    public static boolean hides(String annotation) {
        return annotation.startsWith("x-basic-") || INTERNAL.contains(annotation);
    }

    /** Null unless it is a string, a symbol or binary data that a property can hold. */
    static @Nullable FieldValue shortString(Encoded value) {
        byte[] content = value.isString() || value.isSymbol() || value.isBinary() ? value.content() : null;
        return content == null || content.length > FieldWriter.MAX_SHORT_STRING_BYTES
                ? null
                : FieldValue.ofString(content);
    }

    private @Nullable FieldValue get(Property property) {
        Encoded field = fieldFor(property);
        return switch (property) {
            case HEADERS -> headers();
            case DELIVERY_MODE ->
                Encoded.field(header, Mapping.DURABLE).scalar() instanceof Boolean durable
                        ? FieldValue.of(durable ? 2 : 1)
                        : null;
            case PRIORITY ->
                Encoded.field(header, Mapping.PRIORITY).scalar() instanceof UnsignedByte priority
                        ? FieldValue.of(priority.longValue())
                        : null;
            case EXPIRATION ->
                Encoded.field(header, Mapping.TTL).scalar() instanceof UnsignedInteger millis
                        ? FieldValue.of(millis.toString())
                        : null;
            case MESSAGE_ID -> messageId;
            case CORRELATION_ID -> correlationId;
            case TIMESTAMP -> field.code() == Encoded.TIMESTAMP ? FieldValues.toField(field) : null;
            case REPLY_TO -> replyTo(field);
            case TYPE ->
                outline.hasEncodedBody()
                        ? FieldValue.of(Mapping.ENCODED_BODY)
                        : shortString(mapping == Mapping.STANDARD ? field : annotation(Mapping.TYPE));
            case APP_ID -> shortString(mapping == Mapping.STANDARD ? annotation(Mapping.APP_ID) : field);
            default -> shortString(field);
        };
    }

    private Encoded fieldFor(Property property) {
        int index = mapping.fieldFor(property);
        return index < 0 ? Encoded.NULL : Encoded.field(fields, index);
    }

    private Encoded annotation(String name) {
        return annotations.isEmpty() ? Encoded.NULL : annotations.getOrDefault(name, Encoded.NULL);
    }

    private @Nullable FieldValue replyTo(Encoded field) {
        String address = field.text();
        Addresses.Route route = address == null || mapping == Mapping.STANDARD ? null : Addresses.parse(address);
        return shortString(route != null && route.isQueue() ? Encoded.string(route.key()) : field);
    }

    private @Nullable FieldTable headers() {
        List<Encoded> own = outline.get(MessageSection.APPLICATION_PROPERTIES).elements();
        for (int i = 0; i < own.size(); i += 2) {
            String name = own.get(i).text();
            // As headers, CC and BCC would route the message. RabbitMQ does not route by application properties.
            if (name != null
                    && (!mapping.readsAsAmqp091() || !(name.equals(Envelope.CC) || name.equals(Envelope.BCC)))) {
                put(name, own.get(i + 1));
            }
        }
        if (!annotations.isEmpty()) {
            putAnnotations();
        }
        return headers.isEmpty() ? null : new FieldTable(headers);
    }

    private void putAnnotations() {
        annotations.forEach((name, value) -> {
            if (name.equals(DeathAnnotation.ANNOTATION)) {
                if (value.isArray()) {
                    headers.put(DeathAnnotation.HEADER, DeathAnnotation.toHeader(value));
                }
            } else if (name.startsWith("x-") && !hides(name)) {
                put(mapping.headerFor(name), value);
            }
        });
    }

    private void put(String name, Encoded value) {
        FieldValue field = mapping.readsAsAmqp091() ? FieldValues.toField(value) : asSent(value);
        if (field != null && Utf8.fitsShortString(name)) {
            headers.put(name, field);
        }
    }

    /** RabbitMQ's conversion makes a string of binary data, and a negative number of the largest unsigned ones. */
    private static @Nullable FieldValue asSent(Encoded value) {
        if (value.isBinary()) {
            return new FieldValue.Binary(FieldType.BYTES, value.content());
        }
        FieldValue field = FieldValues.toField(value);
        return field instanceof FieldValue.Integral number
                        && number.value() < 0
                        && value.scalar() instanceof UnsignedLong
                ? FieldValue.of(Long.toUnsignedString(number.value()))
                : field;
    }
}
