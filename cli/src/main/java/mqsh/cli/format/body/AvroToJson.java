package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import mqsh.cli.error.Causes;
import mqsh.cli.format.jq.JsonValues;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads one Avro value as plain JSON, in which a union is its branch's value. No size that the body claims is trusted. */
final class AvroToJson {
    private final BinaryDecoder in;
    private final IdentityHashMap<JsonNode, Schema> branches = new IdentityHashMap<>();
    private int values;

    AvroToJson(byte[] bytes, int start) {
        in = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, null);
    }

    JsonNode whole(Schema type) throws IOException {
        try {
            JsonNode value = read(type, 0);
            if (!in.isEnd()) {
                throw new BodyException("more follows its last field");
            }
            return value;
        } catch (AvroRuntimeException | UnsupportedOperationException e) {
            throw new BodyException(Causes.reason(e));
        }
    }

    /** The type that each value of a union had. */
    IdentityHashMap<JsonNode, Schema> branches() {
        return branches;
    }

    private JsonNode read(Schema type, int depth) throws IOException {
        JsonValues.requireWithinLimits(++values, depth);
        return switch (type.getType()) {
            case NULL -> NullNode.getInstance();
            case BOOLEAN ->
                BooleanNode.valueOf(
                        chosen(List.of(false, true), in.inputStream().read(), "boolean"));
            case INT -> BinaryValues.of(in.readInt());
            case LONG -> BinaryValues.of(in.readLong());
            case FLOAT -> BinaryValues.of(in.readFloat());
            case DOUBLE -> BinaryValues.of(in.readDouble());
            case STRING -> BinaryValues.of(StrictText.utf8(bytes(in.readLong())));
            case BYTES -> binary(type, bytes(in.readLong()));
            case FIXED -> binary(type, bytes(type.getFixedSize()));
            case ENUM -> BinaryValues.of(chosen(type.getEnumSymbols(), in.readEnum(), "enum"));
            case ARRAY -> array(type.getElementType(), depth + 1);
            case MAP -> map(type.getValueType(), depth + 1);
            case RECORD -> {
                ObjectNode object = JsonNodeFactory.instance.objectNode();
                for (Schema.Field field : type.getFields()) {
                    object.set(field.name(), read(field.schema(), depth + 1));
                }
                yield object;
            }
            case UNION -> {
                Schema branch = chosen(type.getTypes(), in.readIndex(), "union");
                JsonNode value = read(branch, depth);
                branches.put(value, branch);
                yield value;
            }
        };
    }

    private JsonNode array(Schema elements, int depth) throws IOException {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (long left = in.readArrayStart(); left > 0; left = left == 1 ? in.arrayNext() : left - 1) {
            array.add(read(elements, depth));
        }
        return array;
    }

    private JsonNode map(Schema elements, int depth) throws IOException {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (long left = in.readMapStart(); left > 0; left = left == 1 ? in.mapNext() : left - 1) {
            object.set(StrictText.utf8(bytes(in.readLong())), read(elements, depth));
        }
        return object;
    }

    private static JsonNode binary(Schema type, byte[] bytes) {
        return type.getLogicalType() instanceof LogicalTypes.Decimal decimal && bytes.length > 0
                ? BinaryValues.of(new BigDecimal(new BigInteger(bytes), decimal.getScale()))
                : BinaryValues.of(bytes);
    }

    private byte[] bytes(long size) throws IOException {
        if (size < 0) {
            throw new BodyException("a length is negative");
        }
        if (size > in.inputStream().available()) {
            throw new EOFException();
        }
        byte[] bytes = new byte[(int) size];
        in.readFixed(bytes);
        return bytes;
    }

    private static <T> T chosen(List<T> choices, int index, String kind) {
        if (index < 0 || index >= choices.size()) {
            throw new BodyException("its " + kind + " has no value number " + index);
        }
        return choices.get(index);
    }
}
