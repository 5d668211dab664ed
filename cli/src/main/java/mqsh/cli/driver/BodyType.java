package mqsh.cli.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** The kinds of JMS message. UTF-8 is TEXT and all else BYTES, unless the header {@link #HEADER} says otherwise. */
public enum BodyType {
    TEXT,
    BYTES,
    MAP,
    STREAM,
    OBJECT,
    /** A TextMessage whose text is null. */
    NULL_TEXT,
    /** Bytes in a message of no JMS kind, as Artemis's core API sends them. */
    CORE,
    /** A message of headers alone. */
    NONE;

    public static final String HEADER = "x-jms-body";

    public static BodyType usualFor(byte[] body) {
        return Utf8.decodeOrNull(body) == null ? BYTES : TEXT;
    }

    /**
     * The JMS type to send a message as, or null to choose by its body. A new message in a binary format or in another
     * character set is sent as bytes, even if those happen to be valid UTF-8.
     */
    public static @Nullable BodyType of(Message message, PublishRequest request) {
        FieldValue marked = message.properties().header(HEADER);
        if (marked != null) {
            return ofHeader(marked);
        }
        return !request.isResend() && declaresBytes(message.properties()) ? BYTES : null;
    }

    private static boolean declaresBytes(MessageProperties properties) {
        String type = requireNonNullElse(properties.text(Property.CONTENT_TYPE), "");
        String encoding = requireNonNullElse(properties.text(Property.CONTENT_ENCODING), "");
        return type.endsWith("protobuf")
                || type.equals("avro/binary")
                || (!encoding.isEmpty()
                        && encoding.matches("\\p{Alnum}[\\w-]*")
                        && Charset.isSupported(encoding)
                        && !List.of(UTF_8, US_ASCII).contains(Charset.forName(encoding)));
    }

    public static BodyType chosen(String label) {
        return labelled(label, List.of(TEXT, BYTES, MAP, STREAM))
                .orElseThrow(() ->
                        new UsageException("--body-type must be text, bytes, map or stream, not '" + label + "'"));
    }

    public static BodyType ofHeader(FieldValue label) {
        return labelled(label.toString(), List.of(values()))
                .orElseThrow(() ->
                        new UsageException("the header " + HEADER + " names no kind of JMS message: '" + label + "'"));
    }

    private static Optional<BodyType> labelled(String label, List<BodyType> among) {
        return among.stream()
                .filter(type -> type.name().equalsIgnoreCase(label))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
