package mqsh.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.jq.JsonValues;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/**
 * A message's JSON form without its body, as jq values. It equals {@link MessageJson}'s text, without the cost of
 * writing and parsing that.
 */
final class EnvelopeTree {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private EnvelopeTree() {}

    static Map<String, JsonNode> of(Delivery delivery) {
        Message message = delivery.message();
        MessageProperties properties = message.properties();
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        fields.put("queue", delivery.queue() == null ? NODES.nullNode() : NODES.textNode(delivery.queue()));
        fields.put("exchange", NODES.textNode(message.exchange()));
        fields.put("routing_key", NODES.textNode(message.routingKey()));
        fields.put("redelivered", NODES.booleanNode(delivery.redelivered()));
        if (delivery.receivedMillis() != 0) {
            fields.put(
                    "received_at",
                    NODES.textNode(
                            Instant.ofEpochMilli(delivery.receivedMillis()).toString()));
        }
        fields.put("properties", properties(properties));
        FieldTable headers = properties.headers();
        putTyped(fields, "headers", "header_types", headers);
        if (!MessageJson.showsAll(properties, headers)) {
            fields.put("properties_base64", base64(properties.encoded()));
        }
        FieldTable protocolFields = properties.protocolFields();
        if (!protocolFields.isEmpty()) {
            putTyped(fields, "protocol_fields", "protocol_field_types", protocolFields);
        }
        return fields;
    }

    private static void putTyped(Map<String, JsonNode> fields, String name, String typesName, FieldTable table) {
        fields.put(name, of(table));
        FieldValue types = table.isEmpty() ? null : TypedJson.typesOf(table);
        if (types != null) {
            fields.put(typesName, of(types));
        }
    }

    private static JsonNode properties(MessageProperties properties) {
        ObjectNode object = NODES.objectNode();
        for (Property property : Property.ALL) {
            FieldValue value = property == Property.HEADERS ? null : properties.get(property);
            if (value != null) {
                object.set(property.label(), of(value));
            }
        }
        return object;
    }

    /** Makes a new node for each number, so that an edit can tell by identity which header a value came from. */
    private static JsonNode of(FieldValue value) {
        if (value instanceof FieldValue.Text text) {
            return NODES.textNode(text.value());
        }
        if (value instanceof FieldValue.Integral number) {
            return whole(number.value());
        }
        if (value instanceof FieldValue.Timestamp time) {
            return whole(time.epochSeconds());
        }
        if (value instanceof FieldValue.Binary binary) {
            return base64(binary.bytes());
        }
        if (value instanceof FieldValue.Array array) {
            ArrayNode elements = NODES.arrayNode(array.values().size());
            array.values().forEach(element -> elements.add(of(element)));
            return elements;
        }
        if (value instanceof FieldTable table) {
            ObjectNode object = NODES.objectNode();
            table.entries().forEach((name, entry) -> object.set(name, of(entry)));
            return object;
        }
        String text =
                value instanceof FieldValue.Decimal decimal ? decimal.value().toString() : value.toString();
        return requireNonNullElse(JsonValues.read(text.getBytes(UTF_8)), NODES.textNode(text));
    }

    private static JsonNode whole(long value) {
        return value == (int) value ? new IntNode((int) value) : new LongNode(value);
    }

    private static JsonNode base64(byte[] bytes) {
        return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
    }
}
