package mqsh.model;

import java.util.List;

/** The {@code x-first-death-*} and {@code x-last-death-*} headers, on which a headers exchange can route a dead letter. */
public record DeathMarks(String exchange, String queue, String reason) {
    /** The header that holds the whole history. */
    public static final String X_DEATH = "x-death";

    public static final String FIRST = "x-first-death-";
    public static final String LAST = "x-last-death-";

    public static boolean areOn(MessageProperties properties) {
        return properties.header(FIRST + "queue") != null;
    }

    public MessageProperties addTo(MessageProperties properties, boolean firstDeath) {
        MessageProperties marked = properties;
        for (String prefix : firstDeath ? List.of(FIRST, LAST) : List.of(LAST)) {
            marked = marked.withHeader(prefix + "exchange", FieldValue.of(exchange))
                    .withHeader(prefix + "queue", FieldValue.of(queue))
                    .withHeader(prefix + "reason", FieldValue.of(reason));
        }
        return marked;
    }

    /** A copy without the marks of both deaths. {@code x-death} stays. */
    public static MessageProperties removeFrom(MessageProperties properties) {
        MessageProperties plain = properties;
        for (String mark : List.of("exchange", "queue", "reason")) {
            plain = plain.withHeader(FIRST + mark, null).withHeader(LAST + mark, null);
        }
        return plain;
    }
}
