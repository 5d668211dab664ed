package mqsh.cli.format.jq;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression that only names a field, such as {@code .json.status}, without the jq library. Most counts
 * and templates are that simple, and the library takes longer to start than they take to run.
 */
final class PlainPath {
    private static final Pattern STEP = Pattern.compile("\\G(?:\\.([A-Za-z_]\\w*+)|(?<!^)\\[\"([^\"\\\\]*+)\"])");

    private final String[] names;

    private PlainPath(List<String> names) {
        this.names = names.toArray(new String[0]);
    }

    /** Null for any other expression. */
    static @Nullable PlainPath parse(String source) {
        String text = source.strip();
        List<String> names = new ArrayList<>();
        int end = 0;
        for (Matcher step = STEP.matcher(text); step.find(); end = step.end()) {
            names.add(step.group(1) == null ? step.group(2) : step.group(1));
        }
        return end == text.length() && end > 0 ? new PlainPath(names) : null;
    }

    /** The first one or two names of the path. */
    List<String> start() {
        return List.of(names).subList(0, Math.min(2, names.length));
    }

    JsonNode valueIn(JsonNode input) {
        JsonNode value = input;
        for (String name : names) {
            if (!value.isObject() && !value.isNull()) {
                throw new IllegalArgumentException("Cannot index "
                        + value.getNodeType().name().toLowerCase(Locale.ROOT) + " with string \"" + name + "\"");
            }
            value = requireNonNullElse(value.get(name), NullNode.getInstance());
        }
        return value;
    }
}
