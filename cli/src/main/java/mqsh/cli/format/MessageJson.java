package mqsh.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.SerialisedObjects;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Json;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A message's JSON form, which loses nothing. Dumps are stored in it, so fields may be added but never changed; see
 * docs/message-json.md.
 */
public final class MessageJson {
    public static final List<String> FIELDS = List.of(
            "queue",
            "exchange",
            "routing_key",
            "redelivered",
            "received_at",
            "properties",
            "headers",
            "header_types",
            "properties_base64",
            "protocol_fields",
            "protocol_field_types",
            "body",
            "body_base64",
            "java_class",
            "json");

    private static final String TO_SEND =
            "To send a file that is not a dump, use send -f FILE, or send --lines for each line";

    private MessageJson() {}

    /** One line, without its line feed. */
    public static byte[] write(Delivery delivery) {
        return line(delivery, null);
    }

    /** With the decoded body beside its bytes. */
    public static byte[] write(Delivery delivery, JsonNode decoded) {
        return line(delivery, JsonValues.write(decoded));
    }

    private static byte[] line(Delivery delivery, @Nullable String decoded) {
        Message message = delivery.message();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(message.body().length + 256);
        try (JsonGenerator out = TypedJson.FACTORY.createGenerator(bytes)) {
            out.writeStartObject();
            out.writeStringField("queue", delivery.queue());
            out.writeStringField("exchange", message.exchange());
            out.writeStringField("routing_key", message.routingKey());
            out.writeBooleanField("redelivered", delivery.redelivered());
            if (delivery.receivedMillis() != 0) {
                out.writeStringField(
                        "received_at",
                        Instant.ofEpochMilli(delivery.receivedMillis()).toString());
            }
            writeProperties(out, message.properties());
            writeBody(out, message.body());
            if (decoded != null) {
                out.writeFieldName("json");
                out.writeRawValue(decoded);
            }
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void writeBody(JsonGenerator out, byte[] body) throws IOException {
        if (Utf8.decodeOrNull(body) != null) {
            out.writeFieldName("body");
            out.writeUTF8String(body, 0, body.length);
            return;
        }
        out.writeBinaryField("body_base64", body);
        String javaClass = SerialisedObjects.javaClass(body);
        if (javaClass != null) {
            out.writeStringField("java_class", javaClass);
        }
    }

    private static void writeProperties(JsonGenerator out, MessageProperties properties) throws IOException {
        out.writeObjectFieldStart("properties");
        for (Property property : Property.ALL) {
            FieldValue value = property == Property.HEADERS ? null : properties.get(property);
            if (value != null) {
                out.writeFieldName(property.label());
                FieldJson.write(out, value);
            }
        }
        out.writeEndObject();
        FieldTable headers = properties.headers();
        out.writeFieldName("headers");
        FieldJson.write(out, headers);
        writeTypes(out, "header_types", headers);
        if (!showsAll(properties, headers)) {
            out.writeBinaryField("properties_base64", properties.encoded());
        }
        FieldTable protocolFields = properties.protocolFields();
        if (!protocolFields.isEmpty()) {
            out.writeFieldName("protocol_fields");
            FieldJson.write(out, protocolFields);
            writeTypes(out, "protocol_field_types", protocolFields);
        }
    }

    /**
     * False if JSON would lose something: a property that is not UTF-8, a header name given twice, or an empty table of
     * headers.
     */
    static boolean showsAll(MessageProperties properties, FieldTable headers) {
        for (Property property : Property.ALL) {
            if (property != Property.HEADERS && properties.get(property) instanceof FieldValue.Binary) {
                return false;
            }
        }
        return !properties.has(Property.HEADERS)
                || (!headers.isEmpty()
                        && properties.with(Property.HEADERS, headers).equals(properties));
    }

    private static void writeTypes(JsonGenerator out, String name, FieldTable table) throws IOException {
        FieldValue types = TypedJson.typesOf(table);
        if (types != null) {
            out.writeFieldName(name);
            FieldJson.write(out, types);
        }
    }

    /**
     * Throws {@link UsageException} if the line is not a message. Unknown fields are ignored only if the line has
     * {@code exchange} and {@code routing_key}, as every dump has.
     */
    public static Delivery read(byte[] line, long tag) {
        try (JsonParser in = TypedJson.FACTORY.createParser(line)) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw new UsageException("expected one JSON object a line, as dump writes them").and(TO_SEND);
            }
            Reading reading = new Reading();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                reading.named(name);
                if (in.nextToken() != JsonToken.VALUE_NULL) {
                    reading.field(name, in);
                }
            }
            if (in.nextToken() != null) {
                throw new UsageException("more follows the message on the same line").and(TO_SEND);
            }
            return reading.delivery(tag);
        } catch (JsonProcessingException e) {
            throw new UsageException("not a message in JSON: " + Json.problem(e), e).and(TO_SEND);
        } catch (IOException | InvalidValueException | DateTimeParseException e) {
            throw new UsageException(String.valueOf(e.getMessage()), e);
        }
    }

    private static final class Reading {
        private static final Map<String, Property> PROPERTIES =
                Property.ALL.stream().collect(Collectors.toMap(Property::label, property -> property));

        private @Nullable String queue;
        private String exchange = "";
        private String key = "";
        private long receivedMillis;
        private MessageProperties properties = MessageProperties.NONE;
        private @Nullable TokenBuffer headers;
        private @Nullable FieldValue headerTypes;
        private @Nullable TokenBuffer protocolFields;
        private @Nullable FieldValue protocolFieldTypes;
        private byte @Nullable [] encodedProperties;
        private byte @Nullable [] body;
        private int addressFields;
        private @Nullable String unknown;

        void named(String name) {
            if (name.equals("exchange") || name.equals("routing_key")) {
                addressFields++;
            } else if (unknown == null && (!FIELDS.contains(name) || name.equals("json"))) {
                unknown = name;
            }
        }

        void field(String name, JsonParser in) throws IOException {
            switch (name) {
                case "queue" -> queue = text(name, in).getText();
                case "exchange" -> exchange = text(name, in).getText();
                case "routing_key" -> key = text(name, in).getText();
                case "received_at" ->
                    receivedMillis = Instant.parse(text(name, in).getText()).toEpochMilli();
                case "properties" -> readProperties(object(name, in));
                case "headers" -> headers = tokens(object(name, in));
                case "protocol_fields" -> protocolFields = tokens(object(name, in));
                case "protocol_field_types" -> protocolFieldTypes = FieldJson.read(object(name, in));
                case "header_types" -> headerTypes = FieldJson.read(object(name, in));
                case "properties_base64" -> encodedProperties = text(name, in).getBinaryValue();
                case "body" -> setBody(text(name, in).getText().getBytes(UTF_8));
                case "body_base64" -> setBody(text(name, in).getBinaryValue());
                default -> in.skipChildren();
            }
        }

        private void readProperties(JsonParser in) throws IOException {
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                FieldValue value = FieldJson.read(in);
                Property property = PROPERTIES.get(name);
                if (property == null) {
                    named("properties." + name);
                } else if (value.type() != FieldType.VOID) {
                    properties = properties.with(property, value);
                }
            }
        }

        /** A table is kept as tokens, since its types may come later in the line. Null for an empty one. */
        private static @Nullable TokenBuffer tokens(JsonParser in) throws IOException {
            if (in.nextToken() == JsonToken.END_OBJECT) {
                return null;
            }
            TokenBuffer tokens = new TokenBuffer(in);
            tokens.writeStartObject();
            for (; !in.hasToken(JsonToken.END_OBJECT); in.nextToken()) {
                tokens.copyCurrentStructure(in);
            }
            tokens.writeEndObject();
            return tokens;
        }

        private void setBody(byte[] bytes) {
            if (body != null) {
                throw new UsageException("the message has two bodies. Keep either body or body_base64");
            }
            body = bytes;
        }

        Delivery delivery(long tag) throws IOException {
            if (body == null) {
                throw new UsageException("the message has neither body nor body_base64").and(TO_SEND);
            }
            if (unknown != null && addressFields < 2) {
                throw new UsageException("this is not a dump: it has '" + unknown + "', which would not be sent")
                        .and(TO_SEND);
            }
            MessageProperties all = headers == null
                    ? properties
                    : properties.with(Property.HEADERS, TypedJson.read(headers.asParserOnFirstToken(), headerTypes));
            all = encodedProperties == null ? all : MessageProperties.decode(encodedProperties);
            if (protocolFields != null) {
                all = all.withProtocolFields(
                        (FieldTable) TypedJson.read(protocolFields.asParserOnFirstToken(), protocolFieldTypes));
            }
            return new Delivery(queue, new Message(exchange, key, all, body), false, tag, receivedMillis);
        }

        private static JsonParser text(String name, JsonParser in) {
            return expect(name, in, JsonToken.VALUE_STRING, "a string");
        }

        private static JsonParser object(String name, JsonParser in) {
            return expect(name, in, JsonToken.START_OBJECT, "an object");
        }

        private static JsonParser expect(String name, JsonParser in, JsonToken token, String kind) {
            if (!in.hasToken(token)) {
                throw new UsageException("'" + name + "' must be " + kind).and(TO_SEND);
            }
            return in;
        }
    }
}
