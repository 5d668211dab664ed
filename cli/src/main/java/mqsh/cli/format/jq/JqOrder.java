package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.Arrays;
import java.util.Map;

/** jq's order of values, which is also its equality. The library's own compares numbers as doubles. */
final class JqOrder {
    private JqOrder() {}

    static int compare(JsonNode a, JsonNode b) {
        int kinds = Integer.compare(rank(a), rank(b));
        if (kinds != 0) {
            return kinds;
        }
        return switch (a.getNodeType()) {
            case BOOLEAN -> Boolean.compare(a.booleanValue(), b.booleanValue());
            case NUMBER -> Numbers.compare(a, b);
            case STRING -> a.textValue().compareTo(b.textValue());
            case ARRAY -> compareArrays(a, b);
            case OBJECT -> compareObjects(a, b);
            default -> 0;
        };
    }

    private static int rank(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> 1;
            case NUMBER -> 2;
            case STRING -> 3;
            case ARRAY -> 4;
            case OBJECT -> 5;
            default -> 0;
        };
    }

    private static int compareArrays(JsonNode a, JsonNode b) {
        JqBudget budget = JqBudget.current();
        for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            budget.spend(1);
            int order = compare(a.get(i), b.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(a.size(), b.size());
    }

    private static int compareObjects(JsonNode a, JsonNode b) {
        JqBudget.current().spend(a.size() + (long) b.size());
        String[] names = sortedNames(a);
        int order = Arrays.compare(names, sortedNames(b));
        for (int i = 0; order == 0 && i < names.length; i++) {
            order = compare(a.get(names[i]), b.get(names[i]));
        }
        return order;
    }

    private static String[] sortedNames(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).sorted().toArray(String[]::new);
    }

    /** As jq's {@code contains}: a substring, a subset, or else an equal value. */
    static boolean contains(JsonNode whole, JsonNode part) {
        JqBudget.current().spend(1);
        if (whole.getNodeType() != part.getNodeType()) {
            return false;
        }
        return switch (whole.getNodeType()) {
            case STRING -> whole.textValue().contains(part.textValue());
            case ARRAY -> part.valueStream().allMatch(one -> whole.valueStream().anyMatch(in -> contains(in, one)));
            case OBJECT ->
                part.propertyStream()
                        .allMatch(one -> whole.has(one.getKey()) && contains(whole.get(one.getKey()), one.getValue()));
            default -> compare(whole, part) == 0;
        };
    }

    /** The indices in {@code array} at which the elements of {@code run} occur in sequence. */
    static ArrayNode indices(JsonNode array, JsonNode run) {
        ArrayNode found = JsonNodeFactory.instance.arrayNode();
        for (int start = 0; !run.isEmpty() && start + run.size() <= array.size(); start++) {
            int same = 0;
            while (same < run.size() && compare(array.get(start + same), run.get(same)) == 0) {
                same++;
            }
            JqBudget.current().spend(same);
            if (same == run.size()) {
                found.add(start);
            }
        }
        return found;
    }
}
