package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a changed value in a format that needs no schema. Every part that the change kept or only moved is copied
 * from the old bytes, and so keeps the types and spellings that JSON values cannot express.
 */
abstract class Splicer {
    /**
     * Where a value is in the old bytes.
     *
     * @param name its key, in an object
     * @param lead where that key begins, or the space before the value
     */
    record Span(String name, JsonNode json, int lead, int start, int end, List<Span> parts) {}

    /** Up to this many values, a linear search is quicker than a hash map. */
    private static final int FEW = 32;

    final byte[] old;
    final ByteArrayOutputStream out;
    private final Span root;
    private final List<Span> known = new ArrayList<>();
    private @Nullable IdentityHashMap<JsonNode, Span> byIdentity;

    Splicer(byte[] old, Span root) {
        this.old = old;
        this.root = root;
        this.out = new UnlockedBytes(old.length + 32);
    }

    /** Starts an object or an array. {@code was} is the container of the same kind that it replaces. */
    abstract void open(JsonNode container, @Nullable Span was) throws IOException;

    void separate() {}

    void close(JsonNode container, @Nullable Span was) {}

    /** Writes what precedes a new part: its key in an object. The name is null in an array. */
    abstract void lead(@Nullable String name, @Nullable Span sibling) throws IOException;

    /** Writes a scalar. It takes the type of the value that it replaces, {@code was}, if it fits. */
    abstract void scalar(JsonNode value, @Nullable Span was) throws IOException;

    final byte[] splice(JsonNode changed) throws IOException {
        remember(root);
        write(changed, root);
        return out.toByteArray();
    }

    final void copy(int from, int to) {
        out.write(old, from, to - from);
    }

    private void remember(Span span) {
        // Jackson shares the nodes for null, true and false, so their identity says nothing about where they came from.
        if (!span.json().isNull() && !span.json().isBoolean()) {
            known.add(span);
        }
        for (int i = 0; i < span.parts().size(); i++) {
            remember(span.parts().get(i));
        }
    }

    @SuppressWarnings("ReferenceEquality") // jq hands on the very nodes that it did not change.
    private @Nullable Span spanOf(JsonNode value, @Nullable Span was) {
        if (was != null && was.json() == value) {
            return was;
        }
        if (known.size() <= FEW) {
            for (Span span : known) {
                if (span.json() == value) {
                    return span;
                }
            }
            return null;
        }
        if (byIdentity == null) {
            byIdentity = new IdentityHashMap<>(known.size());
            for (Span span : known) {
                byIdentity.put(span.json(), span);
            }
        }
        return byIdentity.get(value);
    }

    private void write(JsonNode value, @Nullable Span was) throws IOException {
        Span kept = spanOf(value, was);
        if (kept == null && was != null && value.isValueNode() && was.json().equals(value)) {
            kept = was;
        }
        if (kept != null) {
            copy(kept.start(), kept.end());
        } else if (value.isContainerNode()) {
            Span like = was != null && was.json().getNodeType() == value.getNodeType() ? was : null;
            open(value, like);
            if (value.isObject()) {
                members(value, like);
            } else {
                elements(value, like);
            }
            close(value, like);
        } else {
            scalar(value, was);
        }
    }

    private void members(JsonNode object, @Nullable Span like) throws IOException {
        List<Span> before = like == null ? List.of() : like.parts();
        // Most changes leave each member in its place.
        Map<String, Span> byName = like == null || like.json().size() == before.size() ? null : byName(before);
        int written = 0;
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            Span was = written < before.size() ? before.get(written) : null;
            if (written++ > 0) {
                separate();
            }
            if (was == null || !was.name().equals(member.getKey())) {
                byName = byName == null ? byName(before) : byName;
                was = byName.get(member.getKey());
            }
            if (was == null) {
                lead(member.getKey(), before.isEmpty() ? null : before.get(before.size() - 1));
            } else {
                copy(was.lead(), was.start());
            }
            part(member.getKey(), 0, member.getValue(), was);
        }
    }

    private static Map<String, Span> byName(List<Span> members) {
        Map<String, Span> byName = new HashMap<>();
        for (Span member : members) {
            if (byName.put(member.name(), member) != null) {
                throw new BodyException("it has the key '" + member.name() + "' twice, and one would be lost");
            }
        }
        return byName;
    }

    private void elements(JsonNode array, @Nullable Span was) throws IOException {
        List<Span> before = was == null ? List.of() : was.parts();
        int[] origins = BinaryValues.origins(was == null ? NullNode.getInstance() : was.json(), array);
        for (int i = 0; i < origins.length; i++) {
            if (i > 0) {
                separate();
            }
            lead(null, before.isEmpty() ? null : before.get(Math.min(i, before.size() - 1)));
            part(null, i, array.get(i), origins[i] < 0 ? null : before.get(origins[i]));
        }
    }

    private void part(@Nullable String name, int index, JsonNode value, @Nullable Span was) throws IOException {
        try {
            write(value, was);
        } catch (BodyException e) {
            throw BinaryValues.at(name == null ? "[" + index + "]" : "." + name, e);
        }
    }
}
