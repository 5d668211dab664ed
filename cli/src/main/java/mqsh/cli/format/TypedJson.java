package mqsh.cli.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import mqsh.model.FieldJson;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Field values as plain JSON with their types beside it. The types mirror the value's shape, and name only what plain
 * JSON would lose: {@code {"n": "int", "tags": [null, "bytes"]}}.
 */
public final class TypedJson {
    /** A string that is not UTF-8, whose JSON value is Base64. */
    private static final String BINARY_STRING = "string_base64";

    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(FieldReader.MAX_NESTING + 2)
                    .build())
            .build();

    private TypedJson() {}

    static FieldValue parse(String text) {
        return parse(text, null);
    }

    /** Parses a value, giving its parts the types that {@link #typesOf} returned. */
    public static FieldValue parse(String text, @Nullable FieldValue types) {
        try (JsonParser in = FACTORY.createParser(text)) {
            FieldValue value = in.nextToken() == null ? FieldJson.read(in) : read(in, types);
            if (in.nextToken() != null) {
                throw new UsageException("more follows the JSON value");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new UsageException("not JSON: " + Json.problem(e), e);
        } catch (IOException | InvalidValueException e) {
            throw new UsageException(Causes.reason(e), e);
        }
    }

    /** The types that plain JSON would lose, or null if there are none. */
    public static @Nullable FieldValue typesOf(FieldValue value) {
        if (value instanceof FieldTable table) {
            FieldTable.Builder builder = FieldTable.builder();
            table.entries().forEach((name, entry) -> builder.put(name, typesOf(entry)));
            FieldTable types = builder.build();
            return types.isEmpty() ? null : types;
        }
        if (value instanceof FieldValue.Array array) {
            List<FieldValue> types = array.values().stream()
                    .map(element -> requireNonNullElse(typesOf(element), FieldValue.None.VOID))
                    .toList();
            return types.stream().allMatch(FieldValue.None.class::isInstance) ? null : new FieldValue.Array(types);
        }
        return switch (value.type()) {
            case BOOL, LONG, VOID -> null;
            case STRING -> value instanceof FieldValue.Binary ? FieldValue.of(BINARY_STRING) : null;
            // Tools such as jq print 1.0 as 1, and JSON has no NaN.
            case DOUBLE ->
                Math.abs(((FieldValue.Floating) value).value() % 1) > 0
                        ? null
                        : FieldValue.of(value.type().label());
            default -> FieldValue.of(value.type().label());
        };
    }

    /** Reads the value at the parser's current token. */
    static FieldValue read(JsonParser in, @Nullable FieldValue types) throws IOException {
        if (in.hasToken(JsonToken.START_OBJECT)) {
            FieldTable typeTable = types instanceof FieldTable given ? given : FieldTable.EMPTY;
            FieldTable.Builder table = FieldTable.builder();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                table.put(name, read(in, typeTable.get(name)));
            }
            return table.build();
        }
        if (in.hasToken(JsonToken.START_ARRAY)) {
            List<FieldValue> typeList = types instanceof FieldValue.Array given ? given.values() : List.of();
            List<FieldValue> values = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                values.add(read(in, values.size() < typeList.size() ? typeList.get(values.size()) : null));
            }
            return new FieldValue.Array(values);
        }
        if (types instanceof FieldValue.Text type && in.currentToken().isScalarValue()) {
            return type.value().equals(BINARY_STRING)
                    ? new FieldValue.Binary(FieldType.STRING, in.getBinaryValue())
                    : TypedText.value(type.value(), in.getText());
        }
        if (in.hasToken(JsonToken.VALUE_NUMBER_INT) && in.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
            throw new UsageException(
                    in.getText() + " is too long for a header, whose whole numbers have 64 bits. Quote it");
        }
        return FieldJson.read(in);
    }
}
