package mqsh.cli.format.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/** One message of the management API's {@code get}, which is also what rabbitmqadmin prints. */
final class ApiMessage {
    /** A field that marks a message from a table. It says what the table has lost, beyond what the API loses. */
    static final String LOST = "table_has_lost";

    /** A field that marks a message whose trailing spaces may be hidden by the table's padding. */
    static final String PADDED = "table_is_padded";

    private static final String NOT_TEXT = "Not UTF-8, base64 is: ";

    private ApiMessage() {}

    static boolean is(JsonNode json) {
        return json.has("payload")
                && json.has("payload_encoding")
                && (json.has("routing_key") || json.has("payload_bytes"));
    }

    static Delivery read(JsonNode json, long tag, Consumer<String> losses, boolean force) {
        byte[] body = body(json, force);
        FieldTable fields = table(json, "properties");
        FieldTable headers = table(json.path("properties"), "headers");
        if (json.has(LOST)) {
            losses.accept(SavedFields.text(json, LOST));
        } else if (!headers.isEmpty()) {
            losses.accept(
                    "the management API's format has already lost the header types, so whole numbers and times"
                            + " are sent as long, and bytes that are UTF-8 as text. It also garbles decimals. dump keeps them all");
        }
        MessageProperties properties = MessageProperties.fromTable(fields.with("headers", null));
        return SavedFields.delivery(
                new Message(
                        SavedFields.text(json, "exchange"),
                        SavedFields.text(json, "routing_key"),
                        SavedFields.withHeaders(properties, headers),
                        body),
                tag,
                0);
    }

    private static byte[] body(JsonNode json, boolean force) {
        String payload = SavedFields.text(json, "payload");
        byte[] body = switch (SavedFields.text(json, "payload_encoding")) {
            case "string" -> payload.getBytes(UTF_8);
            case "base64" -> SavedFields.base64("payload", payload);
            default -> throw new UsageException("'payload_encoding' must be string or base64");
        };
        long whole = json.path("payload_bytes").asLong(body.length);
        if (whole == body.length || (force && json.has(PADDED))) {
            return body;
        }
        throw new UsageException(
                        "the payload has " + Words.count(body.length, "byte") + ", and payload_bytes says " + whole)
                .and(
                        json.has(PADDED)
                                ? "A table does not show spaces and line ends after text. To send it without them, add --force"
                                : "It was cut short, as by the API's truncate, or changed. If you edited it, delete payload_bytes");
    }

    /** Erlang writes an empty object as an empty array. */
    private static FieldTable table(JsonNode parent, String name) {
        JsonNode json = parent.path(name);
        if (!parent.hasNonNull(name) || (json.isArray() && json.isEmpty())) {
            return FieldTable.EMPTY;
        }
        if (withBytes(SavedFields.value(json)) instanceof FieldTable table) {
            return table;
        }
        throw new UsageException("'" + name + "' must be an object");
    }

    private static FieldValue withBytes(FieldValue value) {
        if (value instanceof FieldValue.Text text && text.value().startsWith(NOT_TEXT)) {
            return new FieldValue.Binary(
                    FieldType.BYTES, SavedFields.base64(NOT_TEXT, text.value().substring(NOT_TEXT.length())));
        }
        if (value instanceof FieldTable table) {
            FieldTable.Builder restored = FieldTable.builder();
            table.entries().forEach((name, entry) -> restored.put(name, withBytes(entry)));
            return restored.build();
        }
        return value instanceof FieldValue.Array array
                ? new FieldValue.Array(
                        array.values().stream().map(ApiMessage::withBytes).toList())
                : value;
    }
}
