package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.format.xml.Xml;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;

/**
 * One message's body, decoded only as far as it is asked for. The methods throw {@link BodyException} if the body does
 * not decode or a change does not fit it, and {@link UsageException} past a limit. The message is never changed.
 */
public final class Body {
    /** The limit on a decompressed body, since a small one can expand to any size. */
    public static final int MAX_UNPACKED_BYTES = 64 * 1024 * 1024;

    private static final int MAX_COMPRESSIONS = 4;

    private final Message message;
    private final DeclaredEncoding declared;
    private final @Nullable SchemaFormat schema;
    private final @Nullable Charset chosenCharset;
    private final @Nullable Function<Message, byte[]> decoder;
    private final Deque<Compression> compressions = new ArrayDeque<>(MAX_COMPRESSIONS);
    private byte @Nullable [] content;
    private @Nullable Charset charset;
    private Format.@Nullable Decoded decoded;
    private @Nullable Document xml;

    Body(
            Message message,
            @Nullable SchemaFormat schema,
            @Nullable Charset chosenCharset,
            @Nullable Function<Message, byte[]> decoder) {
        this.message = message;
        this.declared = new DeclaredEncoding(message.properties());
        this.schema = schema;
        this.chosenCharset = chosenCharset;
        this.decoder = decoder;
    }

    Message message() {
        return message;
    }

    /**
     * The body's value, which callers must not modify. It is a null node if the body is neither JSON nor in a known
     * binary format.
     */
    public JsonNode json() {
        return decoded().json();
    }

    /** Encodes another value in this body's format, character set and compression. */
    public byte[] withJson(JsonNode changed) {
        Format.Decoded before = decoded();
        if (before.json().equals(changed)) {
            return message.body();
        }
        try {
            return packed(before.encoder().encode(changed));
        } catch (IOException | BodyException e) {
            throw new BodyException("the changed body cannot be written", e);
        } catch (StackOverflowError e) {
            throw new BodyException("the changed body is nested too deeply");
        }
    }

    /** The body as text, decompressed and without a byte order mark. Null if it is not text. */
    public @Nullable String text() {
        String text = StrictText.decodeOrNull(content(), charset());
        if (text == null && chosenCharset != null) {
            throw new BodyException("the body is not text in " + chosenCharset);
        }
        return text == null ? null : StrictText.withoutMark(text);
    }

    /**
     * Whether {@code .body} is {@link #text} and not the stored bytes, as with {@code --decode} or another character
     * set.
     */
    public boolean isConverted() {
        return decoder != null
                || chosenCharset != null
                || (schema == null
                        && !StrictText.charsetOf(message.body(), null, declared).equals(UTF_8)
                        && !isPacked());
    }

    /** Encodes another text in this body's character set and compression. */
    public byte[] withText(String changed) {
        return packed(encoded(changed));
    }

    /** The body as an XML document, or null if it is not XML. */
    public @Nullable Document xml() {
        if (xml == null) {
            String text = text();
            if (text != null ? Xml.isLikely(text) : content()[0] == '<' && format() == null) {
                if (text == null) {
                    throw new BodyException("the XML is not in " + charset() + ". Name its encoding with --charset");
                }
                xml = Xml.parse(text);
            } else if (declared.syntax().equals("xml")) {
                throw new BodyException("the body is not XML, as its content type says");
            }
        }
        return xml;
    }

    /** The value as one line of JSON, or else the text. */
    public String plain() {
        String text = format() == null ? text() : JsonValues.write(json());
        if (text == null) {
            throw new BodyException("the decoded body is not UTF-8 text");
        }
        return decoder != null && text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    }

    /** Whether {@link #json} comes from a binary format. */
    public boolean isStructured() {
        return format() != null;
    }

    /** Whether the decompressed body has at most {@code limit} bytes. */
    public boolean unpacksWithin(int limit) {
        if (content == null) {
            content = decoder == null ? unpack(limit) : decoder.apply(message);
        }
        return content != null;
    }

    /** The decompressed bytes, or the output of {@code --decode}. */
    public byte[] content() {
        if (!unpacksWithin(MAX_UNPACKED_BYTES)) {
            throw new UsageException(
                    "it unpacks to more than " + (MAX_UNPACKED_BYTES >> 20) + " MiB, which is the limit");
        }
        return requireNonNull(content);
    }

    /** Describes the body's encodings from the outside in, such as {@code gzip of 120} and {@code MessagePack}. */
    public List<String> layers() {
        List<String> layers = new ArrayList<>();
        Format format = format();
        String serialised = SerialisedObjects.describe(content(), declared);
        if (!compressions.isEmpty()) {
            layers.add(compressions.stream().map(Compression::label).collect(Collectors.joining(" in ")) + " of "
                    + content().length);
        }
        if (format != null || serialised != null) {
            layers.add(format == null ? serialised : format.name());
        } else if (neededSchema() != null) {
            layers.add(requireNonNull(neededSchema()));
        } else if (!charset().equals(UTF_8) && text() != null) {
            layers.add(charset().name());
        }
        return layers;
    }

    private boolean isPacked() {
        return Compression.isGzip(message.body()) || !declared.compressions().isEmpty();
    }

    private byte @Nullable [] unpack(int limit) {
        byte[] bytes = message.body();
        List<Compression> named = declared.compressions();
        if (named.isEmpty() && Compression.isGzip(bytes)) {
            named = List.of(Compression.GZIP);
        } else if (named.size() > MAX_COMPRESSIONS) {
            throw new BodyException("the body is packed more than " + MAX_COMPRESSIONS + " times");
        } else if (!named.isEmpty() && plainJson() != null) {
            return bytes;
        }
        compressions.clear();
        for (int i = named.size() - 1; i >= 0 && bytes != null; i--) {
            compressions.push(named.get(i).asFoundIn(bytes));
            bytes = compressions.element().unpack(bytes, limit);
        }
        return bytes;
    }

    private byte[] packed(byte[] changed) {
        if (decoder != null) {
            throw new BodyException("--decode only reads, so the body cannot be changed");
        }
        byte[] bytes = changed;
        for (Compression compression : compressions) {
            bytes = compression.pack(bytes);
        }
        return bytes;
    }

    private Charset charset() {
        if (charset == null) {
            charset = decoder != null ? UTF_8 : StrictText.charsetOf(content(), chosenCharset, declared);
        }
        return charset;
    }

    private byte[] encoded(String changed) {
        String before = StrictText.decodeOrNull(content(), charset());
        boolean marked = before != null && before.startsWith(StrictText.BYTE_ORDER_MARK);
        return StrictText.encode(marked ? StrictText.BYTE_ORDER_MARK + changed : changed, charset());
    }

    /** The body's binary format, or null for JSON and other text. */
    private @Nullable Format format() {
        if (decoder != null || chosenCharset != null) {
            return null;
        }
        String syntax = declared.syntax();
        if (schema != null) {
            return syntax.equals("json") && JsonValues.read(content()) != null ? null : schema;
        }
        return switch (syntax) {
            case "msgpack", "messagepack" -> plainJson() == null ? MessagePackFormat.create() : null;
            case "cbor" -> plainJson() == null ? CborFormat.create() : null;
            default -> null;
        };
    }

    /**
     * The body's value if its bytes are a JSON object or array. Such bytes are never compressed or binary, whatever the
     * message declares.
     */
    private @Nullable JsonNode plainJson() {
        byte[] bytes = message.body();
        return bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '[') ? JsonValues.read(bytes) : null;
    }

    private Format.Decoded decoded() {
        if (decoded == null) {
            JsonNode plain = schema == null && chosenCharset == null && decoder == null ? plainJson() : null;
            if (plain != null) {
                content = message.body();
            }
            Format format = plain == null ? format() : null;
            decoded = format != null ? decode(format) : fromText(plain == null ? parsedText() : plain);
        }
        return decoded;
    }

    private Format.Decoded decode(Format format) {
        byte[] bytes = content();
        try {
            return format.decode(bytes);
        } catch (Failure pastLimit) {
            throw pastLimit;
        } catch (IOException | RuntimeException e) {
            throw new BodyException("the body does not decode as " + format.name(), e);
        }
    }

    private @Nullable JsonNode parsedText() {
        String text = text();
        JsonNode json = JsonValues.read(text == null ? content() : text.getBytes(UTF_8));
        String needed = json == null ? neededSchema() : null;
        if (needed != null) {
            // If .json were null here, the message would match every filter that uses !=.
            throw new BodyException("the body is " + needed);
        }
        return json;
    }

    private @Nullable String neededSchema() {
        String format = decoder == null && schema == null ? declared.schemaFormat() : null;
        return format == null ? null : format + ", which needs --schema";
    }

    private Format.Decoded fromText(@Nullable JsonNode json) {
        return new Format.Decoded(requireNonNullElse(json, NullNode.getInstance()), changed -> {
            String text = text();
            if (json == null || text == null) {
                throw new BodyException(
                        "it is not JSON in " + charset() + ", and would be lost. To replace it, set .body");
            }
            if (charset().equals(UTF_8) && content()[0] >= 0) {
                return JsonSplicer.change(content(), json, changed);
            }
            return encoded(new String(JsonSplicer.change(text.getBytes(UTF_8), json, changed), UTF_8));
        });
    }
}
