package mqsh.cli.format.body;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.function.Function;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Json;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** How one command reads and writes bodies: by what each message declares, and by what the user chose. For one thread. */
public final class BodyCodec {
    private final @Nullable SchemaFormat schema;
    private final @Nullable Charset charset;
    private final @Nullable Function<Message, byte[]> decoder;
    private @Nullable Body last;

    private BodyCodec(
            @Nullable SchemaFormat schema, @Nullable Charset charset, @Nullable Function<Message, byte[]> decoder) {
        this.schema = schema;
        this.charset = charset;
        this.decoder = decoder;
    }

    /** Decodes each body by what its message declares. */
    public static BodyCodec declared() {
        return new BodyCodec(null, null, null);
    }

    /** Throws {@link UsageException} if the file is not a schema, or lacks the type. */
    public static BodyCodec ofSchema(Path file, @Nullable String type) {
        return new BodyCodec(SchemaFiles.read(file, type), null, null);
    }

    /** Throws {@link UsageException} for an unknown character set. */
    public static BodyCodec ofCharset(String name) {
        Charset charset = StrictText.charset(name);
        if (charset == null) {
            throw new UsageException("--charset does not know '" + name
                    + "'. Name one such as ISO-8859-1, windows-1252, UTF-16, Shift_JIS or IBM037");
        }
        return new BodyCodec(null, charset, null);
    }

    /** The decoder gives JSON or other text, or throws {@link BodyException}. */
    public static BodyCodec ofDecoder(Function<Message, byte[]> decoder) {
        return new BodyCodec(null, null, decoder);
    }

    /** Whether the user gave {@code --schema}, {@code --charset} or {@code --decode}. */
    public boolean isChosen() {
        return schema != null || charset != null || decoder != null;
    }

    /**
     * The message's body, not yet decoded. The last one is remembered, so that the filter and the printer decode it
     * only once.
     */
    @SuppressWarnings("ReferenceEquality") // Comparing bodies would cost as much as it saves.
    public Body open(Message message) {
        if (last == null || last.message() != message) {
            last = new Body(message, schema, charset, decoder);
        }
        return last;
    }

    /**
     * Encodes a new body: from JSON for a schema, and from text for a character set. Throws {@link UsageException} if
     * it does not fit.
     */
    public byte[] encode(byte[] input) {
        try {
            if (schema != null) {
                return schema.encode(JsonValues.require(input));
            }
            return charset == null ? input : StrictText.encode(text(input), charset);
        } catch (JsonProcessingException e) {
            throw new UsageException("with --schema the body must be JSON: " + Json.problem(e), e);
        } catch (BodyException | IOException e) {
            String target = schema == null ? String.valueOf(charset) : schema.name();
            throw new UsageException("cannot send the body as " + target + ": " + e.getMessage(), e);
        }
    }

    private static String text(byte[] input) throws IOException {
        String text = Utf8.decodeOrNull(input);
        if (text == null) {
            throw new BodyException("it is not UTF-8. To send its bytes as they are, leave out --charset");
        }
        return StrictText.withoutMark(text);
    }

    /** Adds the content type or encoding that {@link #encode} produces, unless the user has set it. */
    public MessageProperties declare(MessageProperties properties) {
        if (schema != null && !properties.has(Property.CONTENT_TYPE)) {
            return properties.with(Property.CONTENT_TYPE, FieldValue.of(schema.contentType()));
        }
        return charset != null && !properties.has(Property.CONTENT_ENCODING)
                ? properties.with(Property.CONTENT_ENCODING, FieldValue.of(charset.name()))
                : properties;
    }
}
