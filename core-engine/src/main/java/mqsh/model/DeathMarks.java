package mqsh.model;

import java.util.List;

/** The {@code x-first-death-*} and {@code x-last-death-*} headers, on which a headers exchange can route a dead letter. */
public record DeathMarks(String exchange, String queue, String reason) {
    private static final String FIRST = "x-first-death-";
    private static final String LAST = "x-last-death-";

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
}
