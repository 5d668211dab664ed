package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.format.jq.JsonValues;

/**
 * One place where two messages differ.
 *
 * @param path as jq writes it
 * @param before a missing node where there was nothing; the same goes for {@code after}
 */
public record Difference(String path, JsonNode before, JsonNode after) {
    /** A body that fits on a line is shown whole, since that identifies the message. */
    private static final int WHOLE_BODY = 160;

    /** The differences between two {@linkplain MessageEdit#readable readable} messages. */
    public static List<Difference> between(JsonNode before, JsonNode after) {
        List<Difference> found = new ArrayList<>();
        collect("", before, after, found);
        return found;
    }

    private static void collect(String path, JsonNode before, JsonNode after, List<Difference> found) {
        if (Changes.none(before, after)) {
            return;
        }
        boolean whole = path.equals(".json") && fitsLine(before) && fitsLine(after);
        if (!whole && before.isObject() && after.isObject()) {
            for (String name : Changes.names(before, after)) {
                String step = name.matches("[A-Za-z_]\\w*")
                        ? "." + name
                        : "[" + JsonValues.write(TextNode.valueOf(name)) + "]";
                collect(path + step, before.path(name), after.path(name), found);
            }
        } else if (!whole && before.isArray() && after.isArray() && before.size() == after.size()) {
            for (int i = 0; i < before.size(); i++) {
                collect(path + "[" + i + "]", before.get(i), after.get(i), found);
            }
        } else {
            found.add(new Difference(path, before, after));
        }
    }

    private static boolean fitsLine(JsonNode value) {
        return value.isMissingNode() || JsonValues.write(value).length() <= WHOLE_BODY;
    }
}
