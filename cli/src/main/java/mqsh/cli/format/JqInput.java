package mqsh.cli.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.jq.Jq;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Failure;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** What jq sees of a message: its JSON form and, as {@code .json}, the body, which is parsed only if that is read. */
public final class JqInput extends AbstractMap<String, JsonNode> {
    private static final String PARSED = "json";

    private final Map<String, JsonNode> fields = new LinkedHashMap<>();
    private final byte[] body;

    private JqInput(Delivery delivery) {
        requireNonNull(JsonValues.read(MessageJson.write(delivery))).forEachEntry(fields::put);
        body = delivery.message().body();
    }

    public static JsonNode of(Delivery delivery) {
        return new ObjectNode(JsonNodeFactory.instance, new JqInput(delivery));
    }

    /** Exit 2 if it reads a field that no message has. That is null, so {@code .id != 1} would match every message. */
    public static Jq checked(Jq expression) {
        for (List<String> path : expression.pathsOfInput()) {
            String field = path.get(0);
            if (field.equals("properties") && path.size() > 1) {
                requireProperty(path.get(1));
            }
            if (!field.equals(PARSED) && !MessageJson.FIELDS.contains(field)) {
                throw Failure.usage("no message has the field ." + field + ". Did you mean .json." + field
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
            throw Failure.usage("no message has the property ." + name + ". For a header write .headers." + name
                    + "; the properties are " + String.join(", ", known));
        }
    }

    @Override
    public @Nullable JsonNode get(@Nullable Object name) {
        return (PARSED.equals(name) ? withParsedBody() : fields).get(name);
    }

    @Override
    public Set<Map.Entry<String, JsonNode>> entrySet() {
        return withParsedBody().entrySet();
    }

    private Map<String, JsonNode> withParsedBody() {
        try {
            fields.computeIfAbsent(PARSED, name -> Bodies.json(body));
            return fields;
        } catch (Failure tooLarge) {
            throw tooLarge.at("cannot read a body of " + body.length + " bytes as .json")
                    .and("To pass such messages over, test .headers or .properties first");
        }
    }
}
