package mqsh.routing;

import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.Binding;

/** What a binding to a headers exchange asks of a message: all of its conditions, or any one. */
public record HeaderRule(boolean all, List<Condition> conditions) {
    public static final String MATCH_ARGUMENT = "x-match";

    private static final List<String> MODES = List.of("all", "any", "all-with-x", "any-with-x");

    /** A void value asks only that the header be present. */
    public record Condition(String name, FieldValue value) {
        boolean holdsFor(FieldTable headers) {
            FieldValue actual = headers.get(name);
            return actual != null && (value == FieldValue.None.VOID || value.equals(actual.canonical()));
        }
    }

    /** Throws {@link InvalidValueException} for an unknown {@code x-match}. */
    public static HeaderRule of(Binding binding) {
        FieldValue given = binding.arguments().get(MATCH_ARGUMENT);
        String mode = given == null ? "all" : given.toString();
        if (!MODES.contains(mode)) {
            throw new InvalidValueException(
                    "Invalid x-match field value '" + mode + "'; expected all, any, all-with-x, or any-with-x");
        }
        return new HeaderRule(
                mode.startsWith("all"),
                binding.arguments().entries().entrySet().stream()
                        .filter(entry -> !entry.getKey().equals(MATCH_ARGUMENT))
                        .filter(entry ->
                                mode.endsWith("-with-x") || !entry.getKey().startsWith("x-"))
                        .map(entry -> new Condition(entry.getKey(), entry.getValue()))
                        .toList());
    }

    public boolean matches(FieldTable headers) {
        for (Condition condition : conditions) {
            if (condition.holdsFor(headers) != all) {
                return !all;
            }
        }
        return all;
    }
}
