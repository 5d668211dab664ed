package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;

/** Changes a JSON text, and leaves the layout and the escapes of the rest as they were. */
final class JsonSplicer extends Splicer {
    private JsonSplicer(byte[] old, Span root) {
        super(old, root);
    }

    /** @param old UTF-8 without a byte order mark, from which {@code before} was read */
    static byte[] change(byte[] old, JsonNode before, JsonNode after) throws IOException {
        try (JsonParser in = JsonValues.parser(old)) {
            in.nextToken();
            if (in.currentTokenLocation().getByteOffset() < 0) {
                throw new BodyException("it is not UTF-8. Name its encoding with --charset");
            }
            Span root = span(in, old, "", before, 0);
            JsonSplicer splicer = new JsonSplicer(old, root);
            splicer.copy(0, root.start());
            byte[] value = splicer.splice(after);
            return ByteBuffer.allocate(value.length + old.length - root.end())
                    .put(value)
                    .put(old, root.end(), old.length - root.end())
                    .array();
        }
    }

    private static Span span(JsonParser in, byte[] old, String name, JsonNode json, int lead) throws IOException {
        int start = (int) in.currentTokenLocation().getByteOffset();
        if (in.currentToken().isScalarValue()) {
            in.finishToken();
            int end = json.isTextual() ? (int) in.currentLocation().getByteOffset() : start + in.getTextLength();
            return new Span(name, json, lead, start, end, List.of());
        }
        List<Span> parts = new ArrayList<>();
        int next = start;
        while (!in.nextToken().isStructEnd()) {
            String key = "";
            JsonNode part = json.path(parts.size());
            if (in.hasToken(JsonToken.FIELD_NAME)) {
                key = in.currentName();
                part = json.path(key);
                in.nextToken();
            }
            while (!parts.isEmpty() && old[next] != ',') {
                next++;
            }
            parts.add(span(in, old, key, part, next + 1));
            next = parts.get(parts.size() - 1).end();
        }
        if (parts.size() != json.size()) {
            throw new BodyException("an object in it has a key twice, and one would be lost");
        }
        return new Span(name, json, lead, start, (int) in.currentLocation().getByteOffset(), parts);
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
            scalar(Values.of(name), null);
            out.write(':');
            if (sibling != null && old[sibling.start() - 1] == ' ') {
                out.write(' ');
            }
        }
    }

    @Override
    void scalar(JsonNode value, @Nullable Span was) {
        out.writeBytes(Texts.encode(JsonValues.write(value), UTF_8));
    }
}
