package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells whether an edit has changed a value. That is quick, because jq returns the same node objects for what it did
 * not change.
 */
final class Changes {
    private Changes() {}

    /** Numbers are the same only if they are written alike. The order of an object's names does not count. */
    static boolean none(JsonNode before, JsonNode after) {
        if (isSameNode(before, after)) {
            return true;
        }
        if (before.getNodeType() != after.getNodeType() || before.size() != after.size()) {
            return false;
        }
        if (before.isObject()) {
            for (Map.Entry<String, JsonNode> field : before.properties()) {
                if (!none(field.getValue(), after.path(field.getKey()))) {
                    return false;
                }
            }
            return true;
        }
        for (int i = 0; i < before.size(); i++) {
            if (!none(before.get(i), after.get(i))) {
                return false;
            }
        }
        return before.asText().equals(after.asText());
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSameNode(JsonNode one, JsonNode other) {
        return one == other;
    }

    /** The field names of both objects, starting with those of {@code before}. */
    static Set<String> names(JsonNode before, JsonNode after) {
        Set<String> names = new LinkedHashSet<>();
        before.fieldNames().forEachRemaining(names::add);
        after.fieldNames().forEachRemaining(names::add);
        return names;
    }
}
