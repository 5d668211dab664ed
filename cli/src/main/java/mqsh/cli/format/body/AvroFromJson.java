package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Writes JSON as an Avro value. A union's value may be plain, or named by its branch as in Avro's own JSON. */
final class AvroFromJson {
    private final BinaryEncoder out;
    private final IdentityHashMap<JsonNode, Schema> branches;

    /** {@code branches} has the type that each union value had. The value keeps that type if it still fits. */
    AvroFromJson(OutputStream bytes, IdentityHashMap<JsonNode, Schema> branches) {
        this.out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        this.branches = branches;
    }

    /** Writes one value. {@code was} is the value that it replaces, or a missing node. */
    void write(Schema type, JsonNode value, JsonNode was) throws IOException {
        switch (type.getType()) {
            case NULL -> require(value.isNull(), value, "null");
            case BOOLEAN -> out.writeBoolean(BinaryValues.bool(value));
            case INT ->
                out.writeInt(BinaryValues.whole(value, Integer.SIZE, true).intValue());
            case LONG ->
                out.writeLong(BinaryValues.whole(value, Long.SIZE, true).longValue());
            case FLOAT -> out.writeFloat(BinaryValues.asFloat(value));
            case DOUBLE -> out.writeDouble(BinaryValues.asDouble(value));
            case STRING -> out.writeBytes(BinaryValues.utf8(value));
            case BYTES -> out.writeBytes(binary(type, value, 0));
            case FIXED -> {
                byte[] bytes = binary(type, value, type.getFixedSize());
                require(bytes.length == type.getFixedSize(), value, type.getFixedSize() + " bytes long");
                out.writeFixed(bytes);
            }
            case ENUM -> {
                require(
                        value.isTextual() && type.hasEnumSymbol(value.textValue()),
                        value,
                        "one of " + String.join(", ", type.getEnumSymbols()));
                out.writeEnum(type.getEnumOrdinal(value.textValue()));
            }
            case ARRAY -> array(type.getElementType(), value, was.isArray() ? was : NullNode.getInstance());
            case MAP -> map(type.getValueType(), value, was);
            case RECORD -> fields(type, value, was);
            case UNION -> union(type, value, was);
        }
    }

    private void array(Schema elements, JsonNode value, JsonNode was) throws IOException {
        require(value.isArray(), value, "an array");
        int[] origins = BinaryValues.origins(was, value);
        out.setItemCount(value.size());
        for (int i = 0; i < origins.length; i++) {
            part("[" + i + "]", elements, value.get(i), was.path(origins[i]));
        }
        out.writeArrayEnd();
    }

    private void map(Schema elements, JsonNode value, JsonNode was) throws IOException {
        require(value.isObject(), value, "an object");
        out.setItemCount(value.size());
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
            out.writeBytes(StrictText.encode(entry.getKey(), UTF_8));
            part("." + entry.getKey(), elements, entry.getValue(), was.path(entry.getKey()));
        }
        out.writeMapEnd();
    }

    private void fields(Schema type, JsonNode value, JsonNode was) throws IOException {
        require(value.isObject(), value, "an object, as " + type.getFullName() + " is");
        value.forEachEntry((name, unused) -> {
            if (type.getField(name) == null) {
                throw new BodyException("." + name + ": " + type.getFullName() + " has no such field, only "
                        + type.getFields().stream().map(Schema.Field::name).collect(Collectors.joining(", ")));
            }
        });
        for (Schema.Field field : type.getFields()) {
            JsonNode given = value.get(field.name());
            if (given == null && field.hasDefaultValue()) {
                writeDefault(field);
            } else if (given == null && !field.schema().isNullable()) {
                throw new BodyException("." + field.name() + ": it is missing, and has no default");
            } else {
                part(
                        "." + field.name(),
                        field.schema(),
                        requireNonNullElse(given, NullNode.getInstance()),
                        was.path(field.name()));
            }
        }
    }

    private void writeDefault(Schema.Field field) throws IOException {
        try {
            new GenericDatumWriter<>(field.schema()).write(GenericData.get().getDefaultValue(field), out);
        } catch (AvroRuntimeException e) {
            throw new BodyException("." + field.name() + ": it is missing, and its default does not fit", e);
        }
    }

    private void union(Schema type, JsonNode value, JsonNode was) throws IOException {
        List<Schema> candidates = new ArrayList<>(type.getTypes());
        // Null is tried last, and so is a float branch that would round the number.
        boolean rounds = value.isNumber() && !BinaryValues.fitsFloat(value);
        candidates.sort(Comparator.comparing(
                branch -> branch.getType() == Schema.Type.NULL || (rounds && branch.getType() == Schema.Type.FLOAT)));
        Schema before = branches.getOrDefault(value, branches.get(was));
        if (before != null && candidates.remove(before)) {
            candidates.add(0, before);
        }
        List<BodyException> misfits = new ArrayList<>();
        for (Schema branch : candidates) {
            if (tryBranch(type, branch, value, was, misfits)) {
                return;
            }
        }
        for (Schema branch : candidates) {
            JsonNode named = value.size() == 1 ? value.get(branch.getFullName()) : null;
            if (named != null && tryBranch(type, branch, named, was, misfits)) {
                return;
            }
        }
        boolean oneChoice = candidates.size() == (type.isNullable() ? 2 : 1);
        throw oneChoice
                ? misfits.get(0)
                : BinaryValues.unfit(
                        value, type.getTypes().stream().map(Schema::getFullName).collect(Collectors.joining(" or ")));
    }

    private boolean tryBranch(Schema union, Schema branch, JsonNode value, JsonNode was, List<BodyException> misfits)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new AvroFromJson(bytes, branches).write(branch, value, was);
        } catch (BodyException e) {
            misfits.add(e);
            return false;
        }
        out.writeIndex(union.getIndexNamed(branch.getFullName()));
        out.writeFixed(bytes.toByteArray());
        return true;
    }

    private static byte[] binary(Schema type, JsonNode value, int leastBytes) {
        if (!(type.getLogicalType() instanceof LogicalTypes.Decimal decimal) || value.equals(BinaryValues.of(""))) {
            return BinaryValues.bytes(value);
        }
        BigDecimal number = BinaryValues.decimal(value).setScale(decimal.getScale(), RoundingMode.DOWN);
        require(
                number.compareTo(BinaryValues.decimal(value)) == 0 && number.precision() <= decimal.getPrecision(),
                value,
                "a decimal of " + decimal.getPrecision() + " digits, " + decimal.getScale()
                        + " of them after the point");
        byte[] digits = number.unscaledValue().toByteArray();
        byte[] bytes = new byte[Math.max(leastBytes, digits.length)];
        Arrays.fill(bytes, (byte) (number.signum() < 0 ? -1 : 0));
        System.arraycopy(digits, 0, bytes, bytes.length - digits.length, digits.length);
        return bytes;
    }

    private void part(String step, Schema type, JsonNode value, JsonNode was) throws IOException {
        try {
            write(type, value, was);
        } catch (BodyException e) {
            throw BinaryValues.at(step, e);
        }
    }

    private static void require(boolean fits, JsonNode value, String kind) {
        if (!fits) {
            throw BinaryValues.unfit(value, kind);
        }
    }
}
