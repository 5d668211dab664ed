package mqsh.server.page;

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

/**
 * A message that the page lists.
 *
 * @param message with its whole body, or only the start of a large one
 * @param bodyBytes the size of the whole body
 */
record ShownMessage(Message message, int bodyBytes) {
    /** How much of a body is in a row of a list, in bytes or characters. */
    static final int START_LENGTH = 64 << 10;
    /** How much of a body is shown after Load all. */
    static final int MAX_LENGTH = 1 << 20;
    /** A larger body is not decoded, as on a terminal. */
    static final int MAX_DECODED_BYTES = 4 << 20;

    /** Of a body above {@code maxWholeBytes}, it keeps the first {@code length} bytes. */
    static ShownMessage of(Message message, int maxWholeBytes, int length) {
        byte[] body = message.body();
        if (body.length <= maxWholeBytes) {
            return new ShownMessage(message, body.length);
        }
        // Cutting inside a UTF-8 character would make text look like binary data.
        int end = length;
        while (end > length - 3 && (body[end] & 0xC0) == 0x80) {
            end--;
        }
        return new ShownMessage(
                new Message(message.exchange(), message.routingKey(), message.properties(), Arrays.copyOf(body, end)),
                body.length);
    }

    int memoryBytes() {
        return message.body().length + message.properties().storedBytes();
    }

    FieldTable.Builder row(BodyReader reader) {
        MessageProperties properties = message.properties();
        List<FieldValue> protocols = new ArrayList<>();
        ProtocolFields.of(message)
                .forEach((title, table) -> protocols.add(FieldTable.builder()
                        .put("title", title)
                        .put("fields", fields(table))
                        .build()));
        return FieldTable.builder()
                .put("exchange", message.exchange())
                .put("routing_key", message.routingKey())
                .put("properties", fields(properties.without(Property.HEADERS).toTable()))
                .put("headers", fields(properties.headers()))
                .put("protocols", new FieldValue.Array(protocols))
                .put("bytes", bodyBytes)
                .put("body", start(message.body(), START_LENGTH))
                .put("decoded", decoded(reader, START_LENGTH));
    }

    /** At most {@code length} characters of the body's text or, if it is binary, as many bytes of its content. */
    FieldTable decoded(BodyReader reader, int length) {
        boolean whole = message.body().length == bodyBytes;
        BodyReader.Decoded body = whole
                ? reader.read(message)
                : PlainBodyReader.textOrBinary(List.of("too large to decode here"), message.body());
        String text = body.text();
        FieldTable.Builder decoded = FieldTable.builder()
                .put("remarks", FieldValue.ofTexts(body.remarks()))
                .put("cut", !whole || (text == null ? body.content().length : text.length()) > length);
        return (text == null
                        ? decoded.put("content", start(body.content(), length))
                        : decoded.put("text", start(text, length)))
                .build();
    }

    private static FieldValue start(byte[] bytes, int length) {
        return new FieldValue.Binary(FieldType.BYTES, bytes.length > length ? Arrays.copyOf(bytes, length) : bytes);
    }

    private static String start(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
    }

    /** Every value is sent as text, since a browser would round a long number. */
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
