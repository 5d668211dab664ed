package mqsh.cli.format.jq;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import net.thisptr.jackson.jq.internal.misc.JsonNodeUtils;
import org.jspecify.annotations.Nullable;

/** JSON text to jq's values and back. Every number keeps its digits. */
public final class JsonValues {
    public static final int MAX_VALUES = JqBudget.MAX_VALUES;

    private static final int MAX_NESTING = 1000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private final JsonParser in;
    private int values;

    private JsonValues(JsonParser in) {
        this.in = in;
    }

    /** Null if the bytes are not one JSON value. Throws {@link UsageException} past a limit. */
    public static @Nullable JsonNode read(byte[] json) {
        try {
            return require(json);
        } catch (IOException notJson) {
            return null;
        }
    }

    /** As {@link #read}, but throws with the reason if the bytes are not JSON. */
    public static JsonNode require(byte[] json) throws IOException {
        JsonNode small = SmallJson.read(json);
        if (small != null) {
            return small;
        }
        try (JsonParser in = parser(json)) {
            JsonNode value = in.nextToken() == null ? null : new JsonValues(in).value(0);
            if (value == null || in.nextToken() != null) {
                throw new JsonParseException(in, value == null ? "it is empty" : "more follows its first value");
            }
            return value;
        }
    }

    /** A parser without Jackson's own limits. */
    private static JsonParser parser(byte[] json) throws IOException {
        return FACTORY.createParser(json);
    }

    /** Converts a number in JSON's notation. */
    public static JsonNode number(String json) {
        return Numbers.written(json, json.chars().allMatch(c -> c == '-' || Character.isDigit(c)));
    }

    /**
     * For decoders that build jq's input: throws {@link UsageException} if it has too many values, or is nested too
     * deeply.
     */
    public static void requireWithinLimits(int values, int depth) {
        if (values > MAX_VALUES) {
            throw beyond("has more than %,d values", MAX_VALUES);
        }
        if (depth > MAX_NESTING) {
            throw beyond("is nested more than %,d deep", MAX_NESTING);
        }
    }

    /** The value as JSON on one line. */
    public static String write(JsonNode value) {
        if (value.isTextual()) {
            StringBuilder quoted = new StringBuilder().append('"');
            JsonStringEncoder.getInstance().quoteAsString(value.textValue(), quoted);
            return quoted.append('"').toString();
        }
        return value.isIntegralNumber() ? value.asText() : JqBudget.apart(() -> json(value));
    }

    private JsonNode value(int depth) throws IOException {
        requireWithinLimits(++values, depth);
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = JsonNodeFactory.instance.objectNode();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    in.nextToken();
                    object.set(name, value(depth + 1));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = JsonNodeFactory.instance.arrayNode();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(depth + 1));
                }
                yield array;
            }
            case VALUE_STRING -> TextNode.valueOf(in.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                Numbers.written(in.getText(), in.hasToken(JsonToken.VALUE_NUMBER_INT));
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(in.getBooleanValue());
            default -> NullNode.getInstance();
        };
    }

    private static Failure beyond(String what, int limit) {
        return new UsageException(
                "the JSON " + String.format(Locale.ROOT, what, limit) + ", which is the limit for jq");
    }

    /** jq's order, in which 1 and 1.0 are equal. */
    public static int compare(JsonNode a, JsonNode b) {
        return JqOrder.compare(a, b);
    }

    /** A string as it is, and all else as JSON. */
    public static String text(JsonNode value) {
        return value.isTextual() ? value.textValue() : json(value);
    }

    static String json(JsonNode value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, out, text.getBuffer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (StackOverflowError e) {
            throw JqBudget.tooDeep();
        }
        return text.toString();
    }

    /**
     * Checks the limits while writing, because a small value that holds the same node many times can be huge as text.
     */
    private static void write(JsonNode value, JsonGenerator out, CharSequence written) throws IOException {
        JqBudget.current().spend(1);
        JqBudget.requireCharacters(written.length());
        switch (value.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                for (Map.Entry<String, JsonNode> field : value.properties()) {
                    out.writeFieldName(field.getKey());
                    write(field.getValue(), out, written);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode element : value) {
                    write(element, out, written);
                }
                out.writeEndArray();
            }
            case STRING -> out.writeString(value.textValue());
            default -> out.writeRawValue(value.isDouble() ? JsonNodeUtils.toString(value) : value.asText());
        }
    }
}
