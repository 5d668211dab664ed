package mqsh.cli.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ValueNode;
import org.jspecify.annotations.Nullable;

/** Stands for a body that does not decode. It can be copied and compared, and throws as soon as its value is read. */
@SuppressWarnings("serial") // It is never serialised.
final class UnreadableNode extends ValueNode {
    private final RuntimeException reason;

    UnreadableNode(RuntimeException reason) {
        this.reason = reason;
    }

    @Override
    public JsonNodeType getNodeType() {
        throw reason;
    }

    @Override
    public JsonToken asToken() {
        throw reason;
    }

    @Override
    public String asText() {
        throw reason;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider unused) {
        throw reason;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
