package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;

/**
 * A Protobuf message as JSON. Unlike Protobuf's own mapping this is made for filters and loses nothing: 64-bit integers
 * are numbers, defaults are there, and the fields that the schema lacks travel along as {@link #UNKNOWN}.
 */
final class ProtobufToJson {
    static final String UNKNOWN = "@unknown";
    static final String TYPE = "@type";

    private static final int NANOS_DIGITS = 9;

    private final Map<String, Descriptor> types;
    private int values;

    ProtobufToJson(Map<String, Descriptor> types) {
        this.types = types;
    }

    /**
     * Keyed by the names in the .proto file. A look-up also accepts those of Protobuf's JSON, such as {@code orderId}.
     */
    @SuppressWarnings("serial") // It is never serialised.
    private static final class Fields extends LinkedHashMap<String, JsonNode> {
        private final Descriptor type;

        Fields(Descriptor type) {
            this.type = type;
        }

        @Override
        public @Nullable JsonNode get(@Nullable Object name) {
            FieldDescriptor field = containsKey(name) ? null : named(type, String.valueOf(name));
            return super.get(field == null ? name : field.getName());
        }
    }

    static @Nullable FieldDescriptor named(Descriptor type, String name) {
        FieldDescriptor exact = type.findFieldByName(name);
        return exact != null
                ? exact
                : type.getFields().stream()
                        .filter(field -> field.getJsonName().equals(name))
                        .findFirst()
                        .orElse(null);
    }

    JsonNode message(Message message, int depth) throws IOException {
        Descriptor type = message.getDescriptorForType();
        Set<Integer> unknown = message.getUnknownFields().asMap().keySet();
        for (int number : unknown) {
            FieldDescriptor field = type.findFieldByNumber(number);
            if (field != null && !isNewConstant(message, field)) {
                throw new BodyException("its field " + number + " has another type than " + field.getFullName());
            }
        }
        JsonNode special = unknown.isEmpty() ? wellKnown(message, depth) : null;
        if (special != null) {
            return special;
        }
        ObjectNode object = new ObjectNode(JsonNodeFactory.instance, new Fields(type));
        for (FieldDescriptor field : type.getFields()) {
            if (!field.hasPresence() || message.hasField(field)) {
                object.set(field.getName(), field(message, field, depth + 1));
            }
        }
        return unknown.isEmpty()
                ? object
                : object.set(UNKNOWN, BinaryValues.of(message.getUnknownFields().toByteArray()));
    }

    /** Proto2 keeps a constant that its enum lacks among the unknown fields. */
    private static boolean isNewConstant(Message message, FieldDescriptor field) {
        return field.getType() == FieldDescriptor.Type.ENUM
                && !message.getUnknownFields()
                        .getField(field.getNumber())
                        .getVarintList()
                        .isEmpty();
    }

    private @Nullable JsonNode wellKnown(Message message, int depth) throws IOException {
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        return switch (WellKnown.of(message.getDescriptorForType())) {
            case TIMESTAMP ->
                BinaryValues.of(Instant.ofEpochSecond(
                                (long) message.getField(fields.get(0)), (int) message.getField(fields.get(1)))
                        .toString());
            case DURATION ->
                BinaryValues.of(BigDecimal.valueOf((long) message.getField(fields.get(0)))
                                .add(BigDecimal.valueOf((int) message.getField(fields.get(1)), NANOS_DIGITS))
                                .stripTrailingZeros()
                                .toPlainString()
                        + "s");
            case WRAPPER -> field(message, fields.get(0), depth);
            case VALUE -> {
                FieldDescriptor kind =
                        message.getOneofFieldDescriptor(fields.get(0).getContainingOneof());
                yield kind == null || kind.getType() == FieldDescriptor.Type.ENUM
                        ? NullNode.getInstance()
                        : field(message, kind, depth);
            }
            case ANY ->
                any((String) message.getField(fields.get(0)), (ByteString) message.getField(fields.get(1)), depth);
            case NONE -> null;
        };
    }

    /** Decodes an {@code Any}. Null if the schema lacks its type. */
    private @Nullable JsonNode any(String url, ByteString bytes, int depth) throws IOException {
        Descriptor type = types.get(url.substring(url.lastIndexOf('/') + 1));
        if (type == null) {
            return null;
        }
        JsonValues.requireWithinLimits(++values, depth);
        JsonNode value = message(ProtobufSchema.parse(type, bytes.toByteArray()), depth + 1);
        ObjectNode object = new ObjectNode(JsonNodeFactory.instance, new Fields(type)).put(TYPE, url);
        return WellKnown.of(type) == WellKnown.NONE ? object.setAll((ObjectNode) value) : object.set("value", value);
    }

    private JsonNode field(Message message, FieldDescriptor field, int depth) throws IOException {
        if (!field.isRepeated()) {
            return value(field, message.getField(field), depth);
        }
        ObjectNode map = JsonNodeFactory.instance.objectNode();
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (Object element : (List<?>) message.getField(field)) {
            if (field.isMapField()) {
                List<FieldDescriptor> parts = field.getMessageType().getFields();
                map.set(
                        field((Message) element, parts.get(0), depth).asText(),
                        field((Message) element, parts.get(1), depth + 1));
            } else {
                array.add(value(field, element, depth + 1));
            }
        }
        return field.isMapField() ? map : array;
    }

    private JsonNode value(FieldDescriptor field, Object value, int depth) throws IOException {
        JsonValues.requireWithinLimits(++values, depth);
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32, INT64, SINT64, SFIXED64 -> BinaryValues.of(((Number) value).longValue());
            case UINT32, FIXED32 -> BinaryValues.of(Integer.toUnsignedLong((int) value));
            case UINT64, FIXED64 -> BinaryValues.of(new BigInteger(Long.toUnsignedString((long) value)));
            case FLOAT -> BinaryValues.of((float) value);
            case DOUBLE -> BinaryValues.of((double) value);
            case BOOL -> BooleanNode.valueOf((boolean) value);
            case STRING -> BinaryValues.of((String) value);
            case BYTES -> BinaryValues.of(((ByteString) value).toByteArray());
            case ENUM -> {
                EnumValueDescriptor constant = (EnumValueDescriptor) value;
                yield constant.getIndex() < 0
                        ? BinaryValues.of(constant.getNumber())
                        : BinaryValues.of(constant.getName());
            }
            case MESSAGE, GROUP -> message((Message) value, depth);
        };
    }
}
