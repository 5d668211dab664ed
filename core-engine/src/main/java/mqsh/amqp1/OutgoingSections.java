package mqsh.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.jspecify.annotations.Nullable;

/**
 * Builds a message's AMQP 1.0 sections. It starts from those that the message arrived with, if any, and applies only
 * the properties and headers that have changed since. An unchanged section keeps its bytes.
 */
public final class OutgoingSections {
    private static final long MAX_UINT = 0xFFFF_FFFFL;

    private final Mapping mapping;
    private final MessageOutline outline;
    private final boolean converted;
    private final MessageProperties properties;
    private final byte[] body;
    private final Map<MessageSection, List<Encoded>> changed = new EnumMap<>(MessageSection.class);
    private final Map<MessageSection, Map<String, Encoded>> edits = new EnumMap<>(MessageSection.class);

    /** @param kept null for a message that came by another protocol */
    public OutgoingSections(MessageProperties properties, byte[] body, @Nullable MessageOutline kept, Mapping mapping) {
        this.mapping = mapping;
        this.outline = requireNonNullElse(kept, MessageOutline.EMPTY);
        this.converted = kept == null;
        this.properties = properties;
        this.body = body;
        MessageProperties before = kept == null ? MessageProperties.NONE : FromSections.of(kept, mapping);
        if (!Arrays.equals(before.encoded(), properties.encoded())) {
            takeOver(before);
        }
    }

    static Encoded millis(long millis) {
        return Encoded.of(UnsignedInteger.valueOf(Math.max(0, Math.min(MAX_UINT, millis))));
    }

    /** Sets a field of the header section or of the properties section. */
    public OutgoingSections set(MessageSection section, int index, Encoded value) {
        List<Encoded> fields = changed.computeIfAbsent(
                section, unused -> new ArrayList<>(outline.get(section).elements()));
        while (fields.size() <= index) {
            fields.add(Encoded.NULL);
        }
        fields.set(index, value);
        return this;
    }

    /** Null removes the annotation. */
    public OutgoingSections annotate(String name, @Nullable Encoded value) {
        edit(MessageSection.ANNOTATIONS, name, value);
        return this;
    }

    /** The header and the message annotations. Delivery annotations are for one hop, so they are left out. */
    public FieldWriter front() {
        FieldWriter out = new FieldWriter();
        write(MessageSection.HEADER, out);
        write(MessageSection.ANNOTATIONS, out);
        return out;
    }

    public Payload payload() {
        FieldWriter head = front();
        write(MessageSection.PROPERTIES, head);
        write(MessageSection.APPLICATION_PROPERTIES, head);
        boolean utf8 =
                (converted ? mapping == Mapping.STANDARD : outline.hasTextBody()) && Utf8.decodeOrNull(body) != null;
        if (outline.hasEncodedBody()) {
            if (Mapping.ENCODED_BODY.equals(properties.text(Property.TYPE)) && isEncodedBody()) {
                return new Payload(head.toBytes(), body, Payload.NOTHING);
            }
        } else if (utf8 || !outline.hasTextBody()) {
            Payload filled = outline.filled(head, body);
            if (filled != null) {
                return filled;
            }
        }
        Encoded.writeSize((utf8 ? MessageSection.VALUE : MessageSection.DATA).begin(head), utf8, body.length);
        FieldWriter tail = new FieldWriter();
        outline.copy(MessageSection.FOOTER, tail);
        return new Payload(head.toBytes(), body, tail.toBytes());
    }

    /**
     * Whether the body really consists of sections. Any publisher may set that type, and an edit may have replaced the
     * body.
     */
    private boolean isEncodedBody() {
        try {
            for (int at = 0; at < body.length; ) {
                Encoded whole = Encoded.at(body, at, body.length);
                if (!whole.isDescribed()
                        || MessageSection.of(whole.descriptor()).compareTo(MessageSection.DATA) < 0) {
                    return false;
                }
                at = whole.to;
            }
            return body.length > 0 || !converted;
        } catch (InvalidValueException notSections) {
            return false;
        }
    }

    private void takeOver(MessageProperties before) {
        for (Property property : Property.ALL) {
            FieldValue value = property == Property.HEADERS ? null : properties.get(property);
            if (property != Property.HEADERS && !Objects.equals(value, before.get(property))) {
                setProperty(property, value);
            }
        }
        FieldTable old = before.headers();
        FieldTable headers = properties.headers();
        Set<String> own = mapping == Mapping.BROKER
                ? Set.of()
                : outline.get(MessageSection.APPLICATION_PROPERTIES).entries().keySet();
        Map<String, String> annotated = new HashMap<>();
        outline.get(MessageSection.ANNOTATIONS)
                .entries()
                .keySet()
                .forEach(name -> annotated.put(mapping.headerFor(name), name));
        Set<String> names = new LinkedHashSet<>(headers.entries().keySet());
        names.addAll(old.entries().keySet());
        for (String name : names) {
            FieldValue value = headers.get(name);
            if (isUnchanged(value, old.get(name))) {
                continue;
            }
            if (annotated.containsKey(name) || (mapping.isAnnotation(name) && !own.contains(name))) {
                setAnnotation(annotated.getOrDefault(name, name), value);
            } else if (converted || mapping != Mapping.BROKER) {
                boolean simple = value != null && !(value instanceof FieldTable || value instanceof FieldValue.Array);
                edit(MessageSection.APPLICATION_PROPERTIES, name, value != null && simple ? encodeHeader(value) : null);
            }
        }
    }

    /** A long text and the binary data that RabbitMQ makes of it are the same value. */
    private static boolean isUnchanged(@Nullable FieldValue value, @Nullable FieldValue old) {
        return Objects.equals(value, old != null && FieldValues.isLongText(value) ? old.canonical() : old);
    }

    private Encoded encodeHeader(FieldValue value) {
        return mapping == Mapping.BROKER && value instanceof FieldValue.Text text && FieldValues.isLongText(text)
                ? Encoded.binary(text.bytes())
                : FieldValues.fromField(value);
    }

    private void setAnnotation(String name, @Nullable FieldValue value) {
        Encoded deaths =
                value != null && name.equals(DeathAnnotation.HEADER) ? DeathAnnotation.toAnnotation(value) : null;
        if (deaths != null || (value == null && name.equals(DeathAnnotation.HEADER))) {
            annotate(DeathAnnotation.ANNOTATION, deaths);
        } else {
            annotate(name.equals(Envelope.CC) ? Mapping.CC : name, value == null ? null : encodeHeader(value));
        }
    }

    private void setProperty(Property property, @Nullable FieldValue value) {
        Encoded encoded = value == null ? Encoded.NULL : encode(property, value);
        int field = mapping.fieldFor(property);
        if (property == Property.TYPE && FieldValue.of(Mapping.ENCODED_BODY).equals(value) && field >= 0) {
            return;
        }
        if (field >= 0) {
            set(MessageSection.PROPERTIES, field, encoded);
            return;
        }
        switch (property) {
            case DELIVERY_MODE -> set(MessageSection.HEADER, Mapping.DURABLE, encoded);
            case PRIORITY -> set(MessageSection.HEADER, Mapping.PRIORITY, encoded);
            case EXPIRATION -> set(MessageSection.HEADER, Mapping.TTL, encoded);
            case TYPE -> annotate(Mapping.TYPE, value == null ? null : encoded);
            case APP_ID -> annotate(Mapping.APP_ID, value == null ? null : encoded);
            default -> {}
        }
    }

    private Encoded encode(Property property, FieldValue value) {
        String text = value.toString();
        return switch (property) {
            case DELIVERY_MODE -> Encoded.of(properties.persistent());
            case EXPIRATION -> text.matches("\\d{1,18}") ? millis(Long.parseLong(text)) : Encoded.NULL;
            case MESSAGE_ID, CORRELATION_ID -> MessageIds.fromField(value);
            case USER_ID ->
                Encoded.binary(value instanceof FieldValue.Binary binary ? binary.bytes() : text.getBytes(UTF_8));
            case CONTENT_TYPE, CONTENT_ENCODING -> Encoded.symbol(text);
            case REPLY_TO ->
                Encoded.string(
                        mapping == Mapping.STANDARD || (mapping.sendsToRabbitMq() && Addresses.parse(text) != null)
                                ? text
                                : Addresses.ofQueue(text));
            case TYPE, APP_ID -> Encoded.string(text);
            default -> FieldValues.fromField(value);
        };
    }

    private void edit(MessageSection section, String name, @Nullable Encoded value) {
        edits.computeIfAbsent(section, unused -> new LinkedHashMap<>()).put(name, value);
    }

    private void write(MessageSection section, FieldWriter out) {
        List<Encoded> fields = changed.get(section);
        Map<String, Encoded> edited = edits.get(section);
        if (section == MessageSection.PROPERTIES && mapping.sendsToRabbitMq() && (converted || fields != null)) {
            // RabbitMQ never writes this encoding, so a later read knows that the broker did not convert the message.
            section.write(out, Encoded.wideList(requireNonNullElse(fields, List.of())));
        } else if (fields != null) {
            section.write(out, Encoded.list(fields));
        } else if (edited == null) {
            outline.copy(section, out);
        } else {
            List<Encoded> entries = merged(section, edited);
            if (!entries.isEmpty()) {
                section.write(out, Encoded.map(entries));
            }
        }
    }

    private List<Encoded> merged(MessageSection section, Map<String, Encoded> edited) {
        List<Encoded> entries = new ArrayList<>();
        List<Encoded> old = outline.get(section).elements();
        for (int i = 0; i < old.size(); i += 2) {
            if (!edited.containsKey(old.get(i).text())) {
                entries.addAll(old.subList(i, i + 2));
            }
        }
        edited.forEach((name, value) -> {
            if (value != null) {
                Collections.addAll(
                        entries,
                        section == MessageSection.ANNOTATIONS ? Encoded.symbol(name) : Encoded.string(name),
                        value);
            }
        });
        return entries;
    }
}
