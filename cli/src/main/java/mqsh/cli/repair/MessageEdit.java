package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** One message as JSON, and the way back from a changed copy of that. */
public final class MessageEdit {
    private static final String PARSED = "json";
    private static final List<String> FIXED = List.of("properties_base64", "protocol_fields", "protocol_field_types");
    private static final Set<String> FIELDS = Set.copyOf(MessageJson.FIELDS);
    private static final String HOW = "Assign to a part of it, as in .json.id = 1";

    private final Delivery delivery;
    private final BodyCodec bodies;
    private final JqInput input;
    private final JsonNode before;

    public MessageEdit(Delivery delivery, BodyCodec bodies) {
        this.delivery = delivery;
        this.bodies = bodies;
        this.input = new JqInput(delivery, bodies);
        this.before = input.node();
    }

    /** What jq sees. */
    JsonNode before() {
        return before;
    }

    /** For a person: what can be changed, with the body once, in its most readable form. */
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

    /** Throws {@link Unrepairable} if that is no message. */
    public Delivery apply(JsonNode after) {
        try {
            requireMessage(after);
            Message message = delivery.message();
            MessageProperties properties = HeaderEdit.apply(properties(after.path("properties")), before, after);
            return new Delivery(
                    after.hasNonNull("queue") ? address(after, "queue", "") : delivery.queue(),
                    new Message(
                            address(after, "exchange", message.exchange()),
                            address(after, "routing_key", message.routingKey()),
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
        after.fieldNames().forEachRemaining(name -> {
            if (!FIELDS.contains(name)) {
                throw new Unrepairable("the result has ." + name + ", which no message has. " + HOW);
            }
        });
        for (String name : List.of("properties", "headers", "header_types")) {
            if (after.hasNonNull(name) && !after.get(name).isObject()) {
                throw new Unrepairable("." + name + " must be an object");
            }
        }
        for (String name : FIXED) {
            if (after.hasNonNull(name) && !Changes.none(before.path(name), after.get(name))) {
                throw new Unrepairable("." + name + " cannot be changed. Change .properties or .headers");
            }
        }
    }

    private static String address(JsonNode after, String name, String absent) {
        if (!after.hasNonNull(name)) {
            return absent;
        }
        if (!after.get(name).isTextual()) {
            throw new Unrepairable("." + name + " must be text");
        }
        return after.get(name).textValue();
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
