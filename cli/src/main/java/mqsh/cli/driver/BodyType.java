package mqsh.cli.driver;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.support.Failure;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;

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

    public static BodyType chosen(String label) {
        return labelled(label, List.of(TEXT, BYTES, MAP, STREAM))
                .orElseThrow(
                        () -> Failure.usage("--body-type must be text, bytes, map or stream, not '" + label + "'"));
    }

    public static BodyType ofHeader(FieldValue label) {
        return labelled(label.toString(), List.of(values()))
                .orElseThrow(
                        () -> Failure.usage("the header " + HEADER + " names no kind of JMS message: '" + label + "'"));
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
