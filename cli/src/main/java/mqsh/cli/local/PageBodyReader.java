package mqsh.cli.local;

import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.output.ReadableBody;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.server.page.BodyReader;
import org.jspecify.annotations.Nullable;

/** Decodes the bodies on the broker's page as {@code peek} does on a terminal. Nothing is loaded before the first body. */
public final class PageBodyReader implements BodyReader {
    /** Decoding can take a hundred times a body's size, from the heap that also holds the broker's messages. */
    private static final int HEAP_BYTES_PER_BODY_BYTE = 512;

    private final @Nullable BodyCodec schema;

    /** {@code schema} is the codec of {@code serve --schema}, if that was given. */
    public PageBodyReader(@Nullable BodyCodec schema) {
        this.schema = schema;
    }

    @Override
    public Decoded read(Message message) {
        ReadableBody body = readable(message);
        return new Decoded(body.remarks(), body.text(), body.content());
    }

    private ReadableBody readable(Message message) {
        byte[] bytes = message.body();
        int limit = (int)
                Math.min(ReadableBody.MAX_SHOWN_BYTES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_BODY_BYTE);
        if (bytes.length > limit) {
            return ReadableBody.undecoded("too large to decode here", bytes);
        }
        try {
            Body declared = BodyCodec.declared().open(message);
            ReadableBody plain = ReadableBody.of(declared, bytes, limit);
            return schema == null || !declared.unpacksWithin(limit) || isInAnotherFormat(message, declared, plain)
                    ? plain
                    : bySchema(schema.open(message), bytes, limit, plain);
        } catch (BodyException | Failure e) {
            return ReadableBody.undecoded(String.valueOf(e.getMessage()), bytes);
        }
    }

    /** The schema applies to every queue of the broker, so it must leave the bodies of other formats alone. */
    private static boolean isInAnotherFormat(Message message, Body declared, ReadableBody plain) {
        String type = message.properties().text(Property.CONTENT_TYPE);
        if (type != null && type.matches("(?i).*(proto|avro).*")) {
            return false;
        }
        if (declared.isStructured() || (type != null && type.startsWith("text/"))) {
            return true;
        }
        // Protobuf and Avro can be valid UTF-8, but then they nearly always have control characters.
        String text = plain.text();
        return text != null
                && !text.isEmpty()
                && text.charAt(0) >= ' '
                && text.chars().allMatch(code -> code >= ' ' || Character.isWhitespace(code));
    }

    private static ReadableBody bySchema(Body body, byte[] bytes, int limit, ReadableBody plain) {
        try {
            return ReadableBody.of(body, bytes, limit);
        } catch (BodyException e) {
            return new ReadableBody(List.of(String.valueOf(e.getMessage())), plain.text(), plain.content());
        }
    }
}
