package mqsh.cli.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.format.body.SerialisedObjects;
import mqsh.cli.format.jq.Jq;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;

/** What jq sees of a message: its JSON form and, as {@code .json}, the decoded body. Each part is made when it is read. */
public final class JqInput extends AbstractMap<String, JsonNode> {
    private static final String PARSED = "json";
    private static final String TEXT = "body";
    private static final String BYTES = "body_base64";
    private static final String JAVA_CLASS = "java_class";

    private final Delivery delivery;
    private final Body body;
    private final boolean unpacksText;
    private @Nullable Map<String, JsonNode> envelope;
    private @Nullable Map<String, JsonNode> carried;
    private @Nullable Map<String, JsonNode> all;

    /** The input for a transform, in which {@code .body} is also the text of a compressed body. */
    public static JqInput toChange(Delivery delivery, BodyCodec bodies) {
        return new JqInput(delivery, bodies, true);
    }

    private JqInput(Delivery delivery, BodyCodec bodies, boolean unpacksText) {
        this.unpacksText = unpacksText;
        this.delivery = delivery;
        this.body = bodies.open(delivery.message());
    }

    public static JsonNode of(Delivery delivery, BodyCodec bodies) {
        return new JqInput(delivery, bodies, false).node();
    }

    /** The input for an expression that reads and changes only {@code .json}. It lacks the other fields, which jq would copy. */
    public JsonNode jsonOnly() {
        all = new HashMap<>();
        putIfAny(all, PARSED);
        return node();
    }

    public JsonNode node() {
        return new Root(this);
    }

    @SuppressWarnings({"serial", "unchecked"}) // It is never serialised, and Jackson's own deepCopy is unchecked.
    private static final class Root extends ObjectNode implements Jq.HoldsXml {
        private final JqInput input;

        Root(JqInput input) {
            super(JsonNodeFactory.instance, input);
            this.input = input;
        }

        @Override
        public @Nullable Document xml() {
            return input.body.xml();
        }
    }

    /**
     * The body of a transform's result, from whichever of {@code .json}, {@code .body} and {@code .body_base64} was
     * changed. If none was, it is the original array. Throws {@link BodyException} if the body cannot be encoded.
     */
    public byte[] bodyOf(JsonNode result) {
        List<String> changed = new ArrayList<>();
        boolean any = false;
        for (String name : List.of(PARSED, TEXT, BYTES)) {
            JsonNode value = result instanceof Root ? whole().get(name) : result.get(name);
            any |= value != null;
            if (value != null && !value.equals(whole().get(name))) {
                changed.add(name);
            }
        }
        if (!any || changed.size() > 1) {
            throw new BodyException(
                    any ? "it changes both ." + String.join(" and .", changed) + ". Change one" : "it has no body");
        }
        if (changed.isEmpty()) {
            return delivery.message().body();
        }
        String name = changed.get(0);
        JsonNode value = result.path(name);
        if (name.equals(PARSED)) {
            if (value.isNull()) {
                // jq yields null for a missing field, so a null body is most likely a typing error.
                throw new BodyException("the whole body would become null. If that is meant, set .body = \"null\"");
            }
            return body.withJson(value);
        }
        if (!value.isTextual()) {
            throw new BodyException("." + name + " must be text. For a value, set .json");
        }
        try {
            return name.equals(TEXT)
                    ? body.withText(value.textValue())
                    : Base64.getDecoder().decode(value.textValue());
        } catch (IllegalArgumentException e) {
            throw new BodyException("." + name + " is not Base64");
        }
    }

    /**
     * Refuses an expression that reads a field that no message has. Such a field is null, so {@code .id != 1} would
     * match every message.
     */
    public static Jq checked(Jq expression) {
        for (List<String> path : expression.pathsOfInput()) {
            String field = path.get(0);
            if (field.equals("properties") && path.size() > 1) {
                requireProperty(path.get(1));
            }
            if (!MessageJson.FIELDS.contains(field)) {
                throw new UsageException("no message has the field ." + field + ". Did you mean .json." + field
                        + " in the body, .headers." + field + " or .properties." + field + "? The other fields are "
                        + String.join(", ", MessageJson.FIELDS));
            }
        }
        return expression;
    }

    private static void requireProperty(String name) {
        List<String> known = Property.ALL.stream()
                .filter(one -> one != Property.HEADERS)
                .map(Property::label)
                .toList();
        if (!known.contains(name)) {
            throw new UsageException("no message has the property ." + name + ". For a header write .headers." + name
                    + "; the properties are " + String.join(", ", known));
        }
    }

    @Override
    public @Nullable JsonNode get(@Nullable Object name) {
        return switch (String.valueOf(name)) {
            case PARSED -> json();
            case TEXT -> text();
            case BYTES -> carried().get(BYTES);
            case JAVA_CLASS ->
                TextNode.valueOf(SerialisedObjects.javaClass(delivery.message().body()));
            default -> envelope().get(name);
        };
    }

    @Override
    public Set<Map.Entry<String, JsonNode>> entrySet() {
        return whole().entrySet();
    }

    /**
     * All the fields, which jq copies for any assignment. A body that does not decode must not stop a change to a
     * header.
     */
    private Map<String, JsonNode> whole() {
        if (all == null) {
            all = envelope();
            putIfAny(all, TEXT);
            putIfAny(all, BYTES);
            putIfAny(all, PARSED);
        }
        return all;
    }

    private void putIfAny(Map<String, JsonNode> fields, String name) {
        try {
            JsonNode value = get(name);
            if (value != null) {
                fields.put(name, value);
            }
        } catch (BodyException | Failure e) {
            fields.put(name, new UnreadableNode(e));
        }
    }

    private Map<String, JsonNode> envelope() {
        if (envelope == null) {
            envelope = EnvelopeTree.of(delivery);
        }
        return envelope;
    }

    private Map<String, JsonNode> carried() {
        if (carried == null) {
            byte[] bytes = delivery.message().body();
            String text = Utf8.decodeOrNull(bytes);
            carried = text == null
                    ? Map.of(BYTES, TextNode.valueOf(Base64.getEncoder().encodeToString(bytes)))
                    : Map.of(TEXT, TextNode.valueOf(text));
        }
        return carried;
    }

    private @Nullable JsonNode text() {
        if (body.isConverted()) {
            return convertedText();
        }
        JsonNode text = carried().get(TEXT);
        return text == null && unpacksText && !body.isStructured() ? TextNode.valueOf(body.text()) : text;
    }

    private @Nullable JsonNode convertedText() {
        return body.text() == null ? null : TextNode.valueOf(body.plain());
    }

    private JsonNode json() {
        try {
            return body.json();
        } catch (UsageException tooLarge) {
            throw tooLarge.at("cannot read a body of " + delivery.message().body().length + " bytes as .json")
                    .and("To pass such messages over, test .headers or .properties first");
        }
    }
}
