package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.format.jq.JsonValues;

/** A Protobuf message from what {@link ProtobufToJson} writes, or from Protobuf's own JSON. Nothing is dropped or cut. */
final class ProtobufFromJson {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?([eE][-+]?\\d{1,3})?");
    private static final Pattern DURATION = Pattern.compile("(-?\\d{1,12}(\\.\\d{1,9})?)s");

    private final Map<String, Descriptor> types;

    ProtobufFromJson(Map<String, Descriptor> types) {
        this.types = types;
    }

    DynamicMessage message(Descriptor type, JsonNode json) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        if (json.has(ProtobufToJson.UNKNOWN) || !wellKnown(message, json)) {
            fields(message, json);
        }
        if (!message.isInitialized()) {
            throw new BodyException("it lacks the required " + String.join(", ", message.findInitializationErrors()));
        }
        return message.build();
    }

    private void fields(DynamicMessage.Builder message, JsonNode json) {
        Descriptor type = message.getDescriptorForType();
        if (!json.isObject()) {
            throw BinaryValues.unfit(json, "an object, as " + type.getFullName() + " is");
        }
        Set<FieldDescriptor> given = new HashSet<>();
        json.forEachEntry((name, value) -> {
            FieldDescriptor field = ProtobufToJson.named(type, name);
            try {
                if (name.equals(ProtobufToJson.UNKNOWN)) {
                    message.setUnknownFields(UnknownFieldSet.parseFrom(BinaryValues.bytes(value)));
                } else if (field == null) {
                    throw new BodyException(type.getFullName() + " has no such field, only "
                            + type.getFields().stream()
                                    .map(FieldDescriptor::getName)
                                    .collect(Collectors.joining(", ")));
                } else if (!given.add(field)) {
                    throw new BodyException("it is there twice. Write it as " + field.getName());
                } else if (!value.isNull() || holdsNull(field)) {
                    set(message, field, value);
                }
            } catch (BodyException e) {
                throw BinaryValues.at("." + name, e);
            } catch (IOException e) {
                throw new BodyException("." + name, e);
            }
        });
    }

    private static boolean holdsNull(FieldDescriptor field) {
        return !field.isRepeated()
                && field.getType() == FieldDescriptor.Type.MESSAGE
                && WellKnown.of(field.getMessageType()) == WellKnown.VALUE;
    }

    /** Sets a well-known type from its special JSON form. Returns false if the JSON is an ordinary object of fields. */
    private boolean wellKnown(DynamicMessage.Builder message, JsonNode json) {
        Descriptor type = message.getDescriptorForType();
        List<FieldDescriptor> fields = type.getFields();
        WellKnown kind = WellKnown.of(type);
        if (kind == WellKnown.TIMESTAMP && !json.isObject()) {
            Instant time = BinaryValues.instant(json);
            message.setField(fields.get(0), time.getEpochSecond()).setField(fields.get(1), time.getNano());
        } else if (kind == WellKnown.DURATION && !json.isObject()) {
            Matcher duration = DURATION.matcher(json.asText());
            if (!duration.matches()) {
                throw BinaryValues.unfit(json, "a duration such as 1.5s");
            }
            BigDecimal seconds = new BigDecimal(duration.group(1));
            message.setField(fields.get(0), seconds.longValue())
                    .setField(
                            fields.get(1),
                            seconds.remainder(BigDecimal.ONE).movePointRight(9).intValue());
        } else if (kind == WellKnown.WRAPPER) {
            set(message, fields.get(0), json);
        } else if (kind == WellKnown.VALUE) {
            set(message, type.findFieldByName(kindOf(json) + "_value"), json.isNull() ? BinaryValues.of(0) : json);
        } else if (kind == WellKnown.ANY && json.has(ProtobufToJson.TYPE)) {
            String url = BinaryValues.text(json.path(ProtobufToJson.TYPE));
            message.setField(fields.get(0), url).setField(fields.get(1), packed(url, json));
        } else {
            return false;
        }
        return true;
    }

    private static String kindOf(JsonNode json) {
        return switch (json.getNodeType()) {
            case OBJECT -> "struct";
            case ARRAY -> "list";
            case STRING -> "string";
            case NUMBER -> "number";
            case BOOLEAN -> "bool";
            default -> "null";
        };
    }

    private ByteString packed(String url, JsonNode json) {
        Descriptor type = types.get(url.substring(url.lastIndexOf('/') + 1));
        if (type == null) {
            throw new BodyException("the schema has no type " + url);
        }
        ObjectNode fields = JsonNodeFactory.instance.objectNode().setAll((ObjectNode) json);
        fields.remove(ProtobufToJson.TYPE);
        return message(type, WellKnown.of(type) == WellKnown.NONE ? fields : fields.path("value"))
                .toByteString();
    }

    private void set(DynamicMessage.Builder message, FieldDescriptor field, JsonNode json) {
        OneofDescriptor choice = field.getRealContainingOneof();
        if (choice != null && message.hasOneof(choice)) {
            throw new BodyException(
                    "it excludes " + message.getOneofFieldDescriptor(choice).getName()
                            + ", since both are in the oneof " + choice.getName());
        }
        if (field.isMapField()) {
            if (!json.isObject()) {
                throw BinaryValues.unfit(json, "an object");
            }
            json.forEachEntry(
                    (key, value) -> message.addRepeatedField(field, entry(field.getMessageType(), key, value)));
        } else if (field.isRepeated()) {
            if (!json.isArray()) {
                throw BinaryValues.unfit(json, "an array");
            }
            for (int i = 0; i < json.size(); i++) {
                try {
                    message.addRepeatedField(field, value(field, json.get(i)));
                } catch (BodyException e) {
                    throw BinaryValues.at("[" + i + "]", e);
                }
            }
        } else {
            message.setField(field, value(field, json));
        }
    }

    private DynamicMessage entry(Descriptor type, String key, JsonNode value) {
        FieldDescriptor keys = type.getFields().get(0);
        FieldDescriptor values = type.getFields().get(1);
        boolean flag = keys.getType() == FieldDescriptor.Type.BOOL && key.matches("true|false");
        try {
            return DynamicMessage.newBuilder(type)
                    .setField(keys, flag ? Boolean.valueOf(key) : value(keys, BinaryValues.of(key)))
                    .setField(values, value(values, value))
                    .build();
        } catch (BodyException e) {
            throw BinaryValues.at("." + key, e);
        }
    }

    private Object value(FieldDescriptor field, JsonNode json) {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 ->
                BinaryValues.whole(unquoted(json), Integer.SIZE, true).intValue();
            case UINT32, FIXED32 ->
                BinaryValues.whole(unquoted(json), Integer.SIZE, false).intValue();
            case INT64, SINT64, SFIXED64 ->
                BinaryValues.whole(unquoted(json), Long.SIZE, true).longValue();
            case UINT64, FIXED64 ->
                BinaryValues.whole(unquoted(json), Long.SIZE, false).longValue();
            case FLOAT -> BinaryValues.asFloat(unquoted(json));
            case DOUBLE -> BinaryValues.asDouble(unquoted(json));
            case BOOL -> BinaryValues.bool(json);
            case STRING -> new String(BinaryValues.utf8(json), UTF_8);
            case BYTES -> ByteString.copyFrom(BinaryValues.bytes(json));
            case ENUM -> constant(field.getEnumType(), json);
            case MESSAGE, GROUP -> message(field.getMessageType(), json);
        };
    }

    private static JsonNode unquoted(JsonNode json) {
        return json.isTextual() && NUMBER.matcher(json.textValue()).matches()
                ? JsonValues.number(json.textValue())
                : json;
    }

    private static EnumValueDescriptor constant(EnumDescriptor type, JsonNode json) {
        EnumValueDescriptor constant = json.isNumber()
                ? type.findValueByNumberCreatingIfUnknown(
                        BinaryValues.whole(json, Integer.SIZE, true).intValue())
                : type.findValueByName(json.asText());
        if (constant == null || (constant.getIndex() < 0 && type.isClosed())) {
            throw BinaryValues.unfit(
                    json,
                    "one of "
                            + type.getValues().stream()
                                    .map(EnumValueDescriptor::getName)
                                    .collect(Collectors.joining(", ")));
        }
        return constant;
    }
}
