package mqsh.server.page;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.mqtt.Conversion;
import mqsh.server.amqp1.KeptSections;

/** The fields that an AMQP 1.0 or MQTT publisher set, and that a message's properties and headers do not show. */
final class ProtocolFields {
    /** The fields of AMQP 1.0's properties section that have no equal in AMQP 0-9-1, or lose precision there. */
    private static final List<String> AMQP1_PROPERTIES = List.of(
            "to",
            "subject",
            "absolute-expiry-time",
            "creation-time",
            "group-id",
            "group-sequence",
            "reply-to-group-id");

    private static final int MAX_BODY_SECTIONS = 100;

    private ProtocolFields() {}

    /** Tables by their titles. None is empty. */
    static Map<String, FieldTable> of(Message message) {
        Map<String, FieldTable> tables = new LinkedHashMap<>();
        tables.put("MQTT", message.properties().protocolFields(Conversion.PROTOCOL));
        KeptSections kept = KeptSections.of(message.properties());
        if (kept != null) {
            try {
                addAmqp1(kept.outline(), message.body(), tables);
            } catch (InvalidValueException malformed) {
                // The broker does not check the inside of a body, nor of a nested value.
                tables.put("AMQP 1.0", FieldTable.EMPTY.with("unreadable", FieldValue.of(malformed.getMessage())));
            }
        }
        tables.values().removeIf(FieldTable::isEmpty);
        return tables;
    }

    private static void addAmqp1(MessageOutline sections, byte[] body, Map<String, FieldTable> tables) {
        List<Encoded> properties = sections.get(MessageSection.PROPERTIES).elements();
        Map<String, Encoded> fields = new LinkedHashMap<>();
        AMQP1_PROPERTIES.forEach(name -> fields.put(name, Encoded.field(properties, Mapping.PROPERTIES.indexOf(name))));
        tables.put("AMQP 1.0 properties", table(fields));
        tables.put(
                "AMQP 1.0 annotations",
                table(sections.get(MessageSection.ANNOTATIONS).entries()));
        Map<String, Encoded> inexact = new LinkedHashMap<>(
                sections.get(MessageSection.APPLICATION_PROPERTIES).entries());
        inexact.values().removeIf(FieldValues::isExact);
        tables.put("AMQP 1.0 application properties", table(inexact));
        tables.put("AMQP 1.0 footer", table(sections.get(MessageSection.FOOTER).entries()));
        if (sections.hasEncodedBody() && body.length <= ShownMessage.START_LENGTH) {
            addEncodedBody(body, tables);
        }
    }

    /** A body of values or sequences is kept in its AMQP encoding, together with the footer. */
    private static void addEncodedBody(byte[] body, Map<String, FieldTable> tables) {
        Map<String, Encoded> values = new LinkedHashMap<>();
        for (int at = 0; at < body.length && values.size() < MAX_BODY_SECTIONS; ) {
            Encoded section = Encoded.at(body, at, body.length);
            if (at > 0 && section.described().isMap()) {
                tables.put("AMQP 1.0 footer", table(section.described().entries()));
            } else {
                values.put(at == 0 ? "value" : "value " + (values.size() + 1), section.described());
            }
            FieldWriter written = new FieldWriter();
            section.writeTo(written);
            at += written.size();
        }
        tables.put("AMQP 1.0 body", table(values));
    }

    private static FieldTable table(Map<String, Encoded> fields) {
        FieldTable.Builder table = FieldTable.builder();
        fields.forEach((name, value) -> table.put(name, value.isNull() ? null : shown(value)));
        return table.build();
    }

    private static FieldValue shown(Encoded value) {
        Object scalar = value.scalar();
        if (scalar != null) {
            return FieldValue.of(
                    value.code() == Encoded.TIMESTAMP
                            ? Instant.ofEpochMilli((Long) scalar).toString()
                            : scalar.toString());
        }
        return requireNonNullElse(FieldValues.toField(value), FieldValue.of(value.toString()));
    }
}
