package mqsh.cli.support;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.NumericNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** JSON trees. Jackson's mapper takes 30 ms to set up, so reading and writing a tree stay clear of it. */
public final class Json {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Accepts strings of any length, since a large message body in Base64 is one string. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final class Lazy {
        static final ObjectMapper MAPPER = JsonMapper.builder(FACTORY.copy())
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
    }

    private Json() {}

    public static ObjectMapper mapper() {
        return Lazy.MAPPER;
    }

    /** Gives the same tree as the mapper would. */
    public static JsonNode read(String text) throws IOException {
        try (JsonParser parser = FACTORY.createParser(text)) {
            JsonNode tree = parser.nextToken() == null ? NODES.missingNode() : node(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more follows the value");
            }
            return tree;
        }
    }

    /** The parser limits the depth. */
    private static JsonNode node(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = object();
                for (String name; (name = parser.nextFieldName()) != null; ) {
                    parser.nextToken();
                    object.set(name, node(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(node(parser));
                }
                yield array;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                switch (parser.getNumberType()) {
                    case INT -> NODES.numberNode(parser.getIntValue());
                    case LONG -> NODES.numberNode(parser.getLongValue());
                    case BIG_INTEGER -> NODES.numberNode(parser.getBigIntegerValue());
                    case FLOAT -> NODES.numberNode(parser.getFloatValue());
                    case DOUBLE -> NODES.numberNode(parser.getDoubleValue());
                    case BIG_DECIMAL ->
                        NODES.numberNode(parser.getDecimalValue().stripTrailingZeros());
                };
            case VALUE_EMBEDDED_OBJECT -> NODES.binaryNode(parser.getBinaryValue());
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    /** Writes a tree, a list, a map, or anything else that the mapper can write. */
    public static String write(Object value, boolean indented) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(indented ? out.setPrettyPrinter(indenting()) : out, value);
        }
        return text.toString();
    }

    private static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> map) {
            writeObject(out, map.entrySet());
        } else if (value instanceof ObjectNode object) {
            writeObject(out, object.properties());
        } else if (value instanceof List<?> || value instanceof ArrayNode) {
            out.writeStartArray();
            for (Object element : (Iterable<?>) value) {
                write(out, element);
            }
            out.writeEndArray();
        } else if (value instanceof NullNode) {
            out.writeNull();
        } else if (value instanceof TextNode || value instanceof NumericNode || value instanceof BooleanNode) {
            ((JsonNode) value).serialize(out, null);
        } else if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            out.writeObject(value);
        } else {
            mapper().writeValue(out, value);
        }
    }

    private static void writeObject(JsonGenerator out, Set<? extends Map.Entry<?, ?>> fields) throws IOException {
        out.writeStartObject();
        for (Map.Entry<?, ?> field : fields) {
            out.writeFieldName(String.valueOf(field.getKey()));
            write(out, field.getValue());
        }
        out.writeEndObject();
    }

    public static ObjectNode object() {
        return NODES.objectNode();
    }

    /** Empty for anything but an object. */
    public static FieldTable table(JsonNode object) {
        try (JsonParser parser = object.traverse()) {
            return object.isObject() ? (FieldTable) FieldJson.read(parser) : FieldTable.EMPTY;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode tree(FieldValue value) {
        try (TokenBuffer tokens = new TokenBuffer(null, false)) {
            FieldJson.write(tokens, value);
            JsonParser parser = tokens.asParser();
            parser.nextToken();
            return node(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One text field of each row. */
    public static List<String> texts(List<JsonNode> rows, String field) {
        return rows.stream().map(row -> row.path(field).asText()).toList();
    }

    public static String problem(JsonProcessingException e) {
        return FieldJson.problem(e);
    }

    /** Two spaces, and each element of an array on its own line. */
    public static DefaultPrettyPrinter indenting() {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        return new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    }
}
