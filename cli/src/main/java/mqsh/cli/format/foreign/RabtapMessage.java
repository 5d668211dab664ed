package mqsh.cli.format.foreign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** One message in rabtap's JSON, where a property that is not set has Go's zero value. */
public final class RabtapMessage {
    public static final String BODY = "Body";

    /** A field that marks a message for which a separate body file was looked for. */
    public static final String FROM_FOLDER = "from_folder";

    private static final Map<String, Property> PROPERTIES = Map.ofEntries(
            Map.entry("ContentType", Property.CONTENT_TYPE),
            Map.entry("ContentEncoding", Property.CONTENT_ENCODING),
            Map.entry("DeliveryMode", Property.DELIVERY_MODE),
            Map.entry("Priority", Property.PRIORITY),
            Map.entry("CorrelationID", Property.CORRELATION_ID),
            Map.entry("ReplyTo", Property.REPLY_TO),
            Map.entry("Expiration", Property.EXPIRATION),
            Map.entry("MessageID", Property.MESSAGE_ID),
            Map.entry("Type", Property.TYPE),
            Map.entry("UserID", Property.USER_ID),
            Map.entry("AppID", Property.APP_ID));

    private RabtapMessage() {}

    public static boolean is(JsonNode json) {
        return json.has("Exchange") && json.has("RoutingKey");
    }

    /**
     * When rabtap received the message, or 0 if it does not say. Throws {@link UsageException} for a malformed time.
     */
    public static long receivedMillis(JsonNode json) {
        return time(json, "XRabtapReceivedTimestamp").map(Instant::toEpochMilli).orElse(0L);
    }

    static Delivery read(JsonNode json, long tag, Consumer<String> losses) {
        if (!json.has(BODY)) {
            throw new UsageException("rabtap's message has no Body. If that is in a .dat file, name the folder");
        }
        byte[] body = SavedFields.base64(BODY, SavedFields.text(json, BODY));
        if (body.length == 0 && !json.has(FROM_FOLDER)) {
            losses.accept(
                    "a message of rabtap's has an empty body. If it was saved with .dat files, name their folder");
        }
        FieldTable.Builder fields = FieldTable.builder();
        PROPERTIES.forEach((name, property) -> {
            JsonNode value = json.path(name);
            if (json.hasNonNull(name) && !value.equals(TextNode.valueOf("")) && !value.equals(IntNode.valueOf(0))) {
                fields.put(property.label(), SavedFields.value(value));
            }
        });
        time(json, "Timestamp").ifPresent(time -> fields.put(Property.TIMESTAMP.label(), time.getEpochSecond()));
        if (!((json.hasNonNull("Headers") ? SavedFields.value(json.path("Headers")) : FieldTable.EMPTY)
                instanceof FieldTable headers)) {
            throw new UsageException("'Headers' must be an object");
        }
        if (!headers.isEmpty()) {
            losses.accept("rabtap's format has already lost the header types, so whole numbers are sent as long,"
                    + " times as text, and bytes as their Base64. dump keeps them all");
        }
        return SavedFields.delivery(
                new Message(
                        SavedFields.text(json, "Exchange"),
                        SavedFields.text(json, "RoutingKey"),
                        SavedFields.withHeaders(MessageProperties.fromTable(fields.build()), headers),
                        body),
                tag,
                receivedMillis(json));
    }

    private static Optional<Instant> time(JsonNode json, String name) {
        String text = SavedFields.text(json, name);
        try {
            return text.isEmpty() || text.startsWith("0001-01-01T")
                    ? Optional.empty()
                    : Optional.of(Instant.parse(text));
        } catch (DateTimeException e) {
            throw new UsageException("'" + name + "' is not a time such as 2030-01-31T12:00:00Z", e);
        }
    }
}
