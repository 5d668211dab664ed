package mqsh.server.web;

import java.util.Arrays;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.stomp.Paths;

/** As much of a message as the page shows, and the size of its whole body. */
record ShownMessage(Message start, int bytes) {
    /** How many the page shows. */
    static final int MOST = 200;

    private static final int MAX_SHOWN_BYTES = 10_000;

    static ShownMessage of(Message message) {
        byte[] body = message.body();
        byte[] start = body.length > MAX_SHOWN_BYTES ? Arrays.copyOf(body, MAX_SHOWN_BYTES) : body;
        return new ShownMessage(
                new Message(message.exchange(), message.routingKey(), MessageProperties.NONE, start), body.length);
    }

    FieldTable.Builder row() {
        return FieldTable.builder()
                .put("destination", Paths.of(start.exchange(), start.routingKey()))
                .put("bytes", bytes)
                .put("shown_bytes", start.body().length)
                .put("text", start.text());
    }
}
