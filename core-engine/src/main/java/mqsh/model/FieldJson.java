package mqsh.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Field values as plain JSON, the way RabbitMQ's management API maps them: integers become longs, fractions doubles.
 * It uses Jackson's streaming API alone, which loads in a fraction of the time of an {@code ObjectMapper}.
 */
public final class FieldJson {
    private FieldJson() {}

    /** Reads the value at the parser's current token, or at its first. */
    public static FieldValue read(JsonParser in) throws IOException {
        JsonToken token = in.hasCurrentToken() ? in.currentToken() : in.nextToken();
        if (token == null) {
            throw new InvalidValueException("a JSON value is missing");
        }
        return switch (token) {
            case START_OBJECT -> {
                Map<String, FieldValue> entries = new LinkedHashMap<>();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    in.nextToken();
                    entries.put(name, read(in));
                }
                yield entries.isEmpty() ? FieldTable.EMPTY : new FieldTable(entries);
            }
            case START_ARRAY -> {
                List<FieldValue> values = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    values.add(read(in));
                }
                yield new FieldValue.Array(values);
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                switch (in.getNumberType()) {
                    case INT, LONG -> FieldValue.of(in.getLongValue());
                    default -> new FieldValue.Floating(FieldType.DOUBLE, in.getDoubleValue());
                };
            case VALUE_TRUE, VALUE_FALSE -> FieldValue.of(in.getBooleanValue());
            case VALUE_NULL -> FieldValue.None.VOID;
            default -> FieldValue.of(in.getText());
        };
    }

    /** What is wrong with a JSON text, without Jackson's advice to programmers. */
    public static String problem(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceAll(
                        "(?s)( \\((start marker|bound as|for \\w+ starting|not recognized as one)|: enable `|: not allowed as per).*",
                        "");
    }

    /** Timestamps are written as seconds, and bytes as Base64. */
    public static void write(JsonGenerator out, FieldValue value) throws IOException {
        if (value instanceof FieldValue.Text text) {
            out.writeString(text.value());
        } else if (value instanceof FieldValue.Integral number) {
            out.writeNumber(number.value());
        } else if (value instanceof FieldValue.Bool flag) {
            out.writeBoolean(flag.value());
        } else if (value instanceof FieldValue.Floating number) {
            if (number.type() == FieldType.FLOAT) {
                out.writeNumber((float) number.value());
            } else {
                out.writeNumber(number.value());
            }
        } else if (value instanceof FieldValue.Decimal decimal) {
            out.writeNumber(decimal.value());
        } else if (value instanceof FieldValue.Timestamp time) {
            out.writeNumber(time.epochSeconds());
        } else if (value instanceof FieldValue.Binary binary) {
            out.writeBinary(binary.bytes());
        } else if (value instanceof FieldValue.Array array) {
            out.writeStartArray();
            for (FieldValue element : array.values()) {
                write(out, element);
            }
            out.writeEndArray();
        } else if (value instanceof FieldTable table) {
            out.writeStartObject();
            for (Map.Entry<String, FieldValue> entry : table.entries().entrySet()) {
                out.writeFieldName(entry.getKey());
                write(out, entry.getValue());
            }
            out.writeEndObject();
        } else {
            out.writeNull();
        }
    }
}
