package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * A quick parser for the usual body: short, valid, and without escapes. For such a text, setting up Jackson's parser
 * costs more than parsing. Everything else, including invalid JSON, is left to Jackson.
 */
final class SmallJson {
    private static final int MAX_BYTES = 2048;
    private static final int MAX_DEPTH = 32;
    private static final int END = -1;

    private final byte[] text;
    private int at;

    private SmallJson(byte[] text) {
        this.text = text;
    }

    /** Null if the text is not short, valid and free of escapes. */
    static @Nullable JsonNode read(byte[] text) {
        if (text.length > MAX_BYTES) {
            return null;
        }
        SmallJson reader = new SmallJson(text);
        JsonNode value = reader.value(0);
        reader.next();
        return reader.at == text.length ? value : null;
    }

    private @Nullable JsonNode value(int depth) {
        return switch (next()) {
            case '{' -> depth < MAX_DEPTH ? object(depth + 1) : null;
            case '[' -> depth < MAX_DEPTH ? array(depth + 1) : null;
            case '"' -> TextNode.valueOf(string());
            case 't' -> word("true") ? BooleanNode.TRUE : null;
            case 'f' -> word("false") ? BooleanNode.FALSE : null;
            case 'n' -> word("null") ? NullNode.getInstance() : null;
            default -> number();
        };
    }

    private @Nullable JsonNode object(int depth) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        at++;
        if (take('}')) {
            return object;
        }
        do {
            String name = next() == '"' ? string() : null;
            JsonNode value = name != null && take(':') ? value(depth) : null;
            if (value == null) {
                return null;
            }
            object.set(name, value);
        } while (take(','));
        return take('}') ? object : null;
    }

    private @Nullable JsonNode array(int depth) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        at++;
        if (take(']')) {
            return array;
        }
        do {
            JsonNode value = value(depth);
            if (value == null) {
                return null;
            }
            array.add(value);
        } while (take(','));
        return take(']') ? array : null;
    }

    private @Nullable String string() {
        int start = at + 1;
        for (int end = start; end < text.length; end++) {
            if (text[end] == '"') {
                at = end + 1;
                String value = new String(text, start, end - start, UTF_8);
                return value.indexOf('\uFFFD') < 0 ? value : null;
            }
            if (text[end] == '\\' || (text[end] & 0xFF) < ' ') {
                break;
            }
        }
        return null;
    }

    private @Nullable JsonNode number() {
        int start = at;
        skip('-');
        if (!skip('0') && !digits()) {
            return null;
        }
        boolean fraction = skip('.');
        if (fraction && !digits()) {
            return null;
        }
        return Numbers.written(new String(text, start, at - start, ISO_8859_1), !fraction);
    }

    private boolean digits() {
        int start = at;
        while (at < text.length && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at > start;
    }

    private boolean word(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!skip(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean skip(char character) {
        boolean found = at < text.length && text[at] == character;
        at += found ? 1 : 0;
        return found;
    }

    private boolean take(char character) {
        next();
        return skip(character);
    }

    /** Skips white space, and returns the next byte without consuming it. */
    private int next() {
        for (; at < text.length; at++) {
            byte next = text[at];
            if (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
                return next;
            }
        }
        return END;
    }
}
