package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Shows one message as JSON, and turns a changed copy of that JSON back into a message. */
public final class MessageEdit {
    private static final String PARSED = "json";
    private static final String HOW = "Assign to a part of it, as in .json.id = 1";

    private final Delivery delivery;
    private final BodyCodec bodies;
    private final JqInput input;
    private final JsonNode before;

    public MessageEdit(Delivery delivery, BodyCodec bodies) {
        this.delivery = delivery;
        this.bodies = bodies;
        this.input = JqInput.toChange(delivery, bodies);
        this.before = input.node();
    }

    /** The input for jq. */
    JsonNode before() {
        return before;
    }

    /** The fields that a person can edit, with the body once, in its most readable form. */
    public ObjectNode readable() {
        ObjectNode view = Json.object();
        for (String name : List.of("queue", "exchange", "routing_key", "properties", "headers", "header_types")) {
            if (before.hasNonNull(name)) {
                view.set(name, before.get(name));
            }
        }
        Body body = bodies.open(delivery.message());
        try {
            if (!body.json().isNull()) {
                return view.set(PARSED, body.json());
            }
            if (body.text() != null) {
                return view.put("body", body.text());
            }
        } catch (BodyException undecodable) {
            // Its bytes can still be shown.
        }
        return view.put(
                "body_base64",
                Base64.getEncoder().encodeToString(delivery.message().body()));
    }

    /** The changed message. Throws {@link Unrepairable} if {@code after} is not a valid message. */
    public Delivery apply(JsonNode after) {
        try {
            requireMessage(after);
            Message message = delivery.message();
            MessageProperties properties = HeaderEdit.apply(properties(after.path("properties")), before, after);
            return new Delivery(
                    after.path("queue").asText(delivery.queue()),
                    new Message(
                            after.path("exchange").asText(message.exchange()),
                            after.path("routing_key").asText(message.routingKey()),
                            properties,
                            input.bodyOf(after)),
                    delivery.redelivered(),
                    delivery.tag(),
                    delivery.receivedMillis());
        } catch (BodyException e) {
            throw new Unrepairable(e.getMessage());
        }
    }

    private void requireMessage(JsonNode after) {
        if (!after.isObject()) {
            throw new Unrepairable(
                    "the result is " + Words.shortened(JsonValues.write(after), 40) + ", not a message. " + HOW);
        }
        after.forEachEntry(this::requireField);
    }

    private void requireField(String name, JsonNode value) {
        String fault = switch (name) {
            case "json", "body", "body_base64", "redelivered", "received_at", "java_class" -> null;
            case "queue", "exchange", "routing_key" -> value.isNull() || value.isTextual() ? null : "must be text";
            case "properties", "headers", "header_types" ->
                value.isNull() || value.isObject() ? null : "must be an object";
            default -> {
                if (!MessageJson.FIELDS.contains(name)) {
                    throw new Unrepairable("the result has ." + name + ", which no message has. " + HOW);
                }
                yield Changes.none(before.path(name), value)
                        ? null
                        : "cannot be changed. Change .properties or .headers";
            }
        };
        if (fault != null) {
            throw new Unrepairable("." + name + " " + fault);
        }
    }

    private MessageProperties properties(JsonNode after) {
        JsonNode old = before.path("properties");
        MessageProperties properties = delivery.message().properties();
        if (Changes.none(old, after)) {
            return properties;
        }
        for (String name : Changes.names(old, after)) {
            if (Changes.none(old.path(name), after.path(name))) {
                continue;
            }
            Property property = Property.ALL.stream()
                    .filter(one -> one != Property.HEADERS && one.label().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new Unrepairable(
                            "no message has the property ." + name + ". For a header, set .headers." + name));
            try {
                properties =
                        properties.with(property, after.hasNonNull(name) ? HeaderEdit.plain(after.get(name)) : null);
            } catch (Failure | InvalidValueException e) {
                throw new Unrepairable(e.getMessage());
            }
        }
        return properties;
    }
}
