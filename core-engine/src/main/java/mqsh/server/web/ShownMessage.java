package mqsh.server.web;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.FieldText;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** As much of a message as the page shows, and the size of its whole body. */
record ShownMessage(Message start, int bytes) {
    private static final int MAX_SHOWN_BYTES = 64 << 10;

    static ShownMessage of(Message message) {
        byte[] body = message.body();
        byte[] start = body.length > MAX_SHOWN_BYTES ? Arrays.copyOf(body, MAX_SHOWN_BYTES) : body;
        return new ShownMessage(
                new Message(message.exchange(), message.routingKey(), message.properties(), start), body.length);
    }

    /** The memory that it keeps. */
    int weight() {
        return start.body().length + start.properties().storedBytes();
    }

    FieldTable.Builder row() {
        MessageProperties properties = start.properties();
        return FieldTable.builder()
                .put("exchange", start.exchange())
                .put("routing_key", start.routingKey())
                .put("properties", fields(properties.without(Property.HEADERS).toTable()))
                .put("headers", fields(properties.headers()))
                .put("protocol_fields", fields(properties.protocolFields()))
                .put("bytes", bytes)
                .put("body", new FieldValue.Binary(FieldType.BYTES, start.body()));
    }

    /** As text, since a browser would round a long number. */
    private static FieldValue fields(FieldTable table) {
        List<FieldValue> rows = new ArrayList<>();
        table.entries()
                .forEach((name, value) -> rows.add(FieldTable.builder()
                        .put("name", name)
                        .put("type", value.type().label())
                        .put("text", String.join("\n", FieldText.lines(value)))
                        .build()));
        return new FieldValue.Array(rows);
    }
}
