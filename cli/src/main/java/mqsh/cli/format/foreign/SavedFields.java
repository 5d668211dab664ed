package mqsh.cli.format.foreign;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedJson;
import mqsh.cli.format.TypedText;
import mqsh.cli.format.jq.JsonValues;
import mqsh.model.DeathMarks;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** What the other tools' JSON has in common. */
final class SavedFields {
    private SavedFields() {}

    /** A text field, or an empty string if it is absent. */
    static String text(JsonNode message, String name) {
        JsonNode value = message.path(name);
        if (!value.isTextual() && message.hasNonNull(name)) {
            throw new UsageException("'" + name + "' must be a string");
        }
        return value.isTextual() ? value.textValue() : "";
    }

    static byte[] base64(String name, String text) {
        try {
            return Base64.getDecoder().decode(text.replace("\n", ""));
        } catch (IllegalArgumentException e) {
            throw new UsageException("'" + name + "' is not Base64", e);
        }
    }

    static FieldValue value(JsonNode json) {
        return TypedJson.parse(JsonValues.write(json), null);
    }

    /**
     * Adds the headers, and restores the only lost type that is certain: the times in {@code x-death} are timestamps.
     */
    static MessageProperties withHeaders(MessageProperties properties, FieldTable headers) {
        FieldTable restored = headers.get(DeathMarks.X_DEATH) instanceof FieldValue.Array deaths
                ? headers.with(
                        DeathMarks.X_DEATH,
                        new FieldValue.Array(deaths.values().stream()
                                .map(SavedFields::withTime)
                                .toList()))
                : headers;
        return headers.isEmpty() ? properties : properties.with(Property.HEADERS, restored);
    }

    private static FieldValue withTime(FieldValue entry) {
        if (entry instanceof FieldTable death) {
            FieldValue time = death.get("time");
            if (time instanceof FieldValue.Integral || time instanceof FieldValue.Text) {
                return death.with("time", TypedText.value(FieldType.TIMESTAMP, time.toString()));
            }
        }
        return entry;
    }

    /** No tool saves the queue, but the default exchange's routing key is its name. */
    static Delivery delivery(Message message, long tag, long receivedMillis) {
        boolean direct = message.exchange().isEmpty() && !message.routingKey().isEmpty();
        return new Delivery(direct ? message.routingKey() : null, message, false, tag, receivedMillis);
    }
}
