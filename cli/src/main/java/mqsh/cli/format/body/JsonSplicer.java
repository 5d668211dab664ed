package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import mqsh.cli.format.body.Splicer.Span;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;

/** Changes a JSON text, and leaves the layout and the escapes of the rest as they were. */
final class JsonSplicer extends Splicer {
    private JsonSplicer(byte[] old, Span root) {
        super(old, root);
    }

    /** Applies the change. {@code old} is UTF-8 without a byte order mark, and {@code before} was parsed from it. */
    static byte[] change(byte[] old, JsonNode before, JsonNode after) throws IOException {
        if (old[0] == 0 || (old.length > 1 && old[1] == 0)) {
            throw new BodyException("it is not UTF-8. Name its encoding with --charset");
        }
        Span root = span(old, "", before, 0, afterSpace(old, 0));
        JsonSplicer splicer = new JsonSplicer(old, root);
        splicer.copy(0, root.start());
        byte[] value = splicer.splice(after);
        byte[] whole = root.end() == old.length ? value : Arrays.copyOf(value, value.length + old.length - root.end());
        System.arraycopy(old, root.end(), whole, value.length, old.length - root.end());
        return whole;
    }

    /**
     * Finds the positions of a value and its parts. The text is valid JSON, and has its parts in the value's order
     * unless a key occurs twice.
     */
    private static Span span(byte[] old, String name, JsonNode json, int lead, int start) {
        boolean object = old[start] == '{';
        if (object != json.isObject() || (old[start] == '[') != json.isArray()) {
            throw keyTwice();
        }
        if (!json.isContainerNode()) {
            return new Span(name, json, lead, start, afterScalar(old, start), List.of());
        }
        List<Span> parts = new ArrayList<>(json.size());
        Iterator<String> keys = json.fieldNames();
        int mark = json.isEmpty() ? afterSpace(old, start + 1) : start;
        for (JsonNode part : json) {
            int at = afterSpace(old, mark + 1);
            if ((mark != start && old[mark] != ',') || old[at] == '}' || old[at] == ']') {
                throw keyTwice();
            }
            int value = object ? afterSpace(old, afterSpace(old, afterScalar(old, at)) + 1) : at;
            Span span = span(old, object ? keys.next() : "", part, mark + 1, value);
            parts.add(span);
            mark = afterSpace(old, span.end());
        }
        if (old[mark] != (object ? '}' : ']')) {
            throw keyTwice();
        }
        return new Span(name, json, lead, start, mark + 1, parts);
    }

    private static BodyException keyTwice() {
        return new BodyException("an object in it has a key twice, and one would be lost");
    }

    private static int afterScalar(byte[] text, int start) {
        int at = start + 1;
        if (text[start] == '"') {
            while (text[at] != '"') {
                at += text[at] == '\\' ? 2 : 1;
            }
            return at + 1;
        }
        while (at < text.length && text[at] > ' ' && text[at] != ',' && text[at] != '}' && text[at] != ']') {
            at++;
        }
        return at;
    }

    private static int afterSpace(byte[] text, int from) {
        int at = from;
        while (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t') {
            at++;
        }
        return at;
    }

    @Override
    void open(JsonNode container, @Nullable Span was) {
        out.write(container.isObject() ? '{' : '[');
    }

    @Override
    void separate() {
        out.write(',');
    }

    @Override
    void close(JsonNode container, @Nullable Span was) {
        if (was != null && !was.parts().isEmpty()) {
            copy(was.parts().get(was.parts().size() - 1).end(), was.end() - 1);
        }
        out.write(container.isObject() ? '}' : ']');
    }

    @Override
    void lead(@Nullable String name, @Nullable Span sibling) {
        if (sibling != null) {
            for (int i = sibling.lead(); i < sibling.start() && old[i] != '"'; i++) {
                out.write(old[i]);
            }
        }
        if (name != null) {
            scalar(BinaryValues.of(name), null);
            out.write(':');
            if (sibling != null && old[sibling.start() - 1] == ' ') {
                out.write(' ');
            }
        }
    }

    @Override
    void scalar(JsonNode value, @Nullable Span was) {
        out.writeBytes(StrictText.encode(JsonValues.write(value), UTF_8));
    }
}
