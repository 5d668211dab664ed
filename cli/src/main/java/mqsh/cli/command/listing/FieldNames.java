package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Suggestions;

/**
 * Resolves a field name that the user typed. It may be a path such as {@code arguments.x-expires}, or a column's
 * heading.
 */
record FieldNames(List<? extends JsonNode> rows, List<Column> usual) {
    /** A row lacks these when the broker does not know them, which is not the same as 0. */
    static final Set<String> COUNTS = Set.of("messages", "messages_ready", "messages_unacknowledged", "consumers");

    /** RabbitMQ omits these fields when they have no value, so they are not typos even if no row has them. */
    private static final Set<String> OPTIONAL = Set.of(
            "policy",
            "operator_policy",
            "effective_policy_definition",
            "message_stats",
            "idle_since",
            "head_message_timestamp",
            "user_provided_name",
            "error",
            "reason");

    /** The value at a dotted path. A field whose own name has dots is found too. */
    static JsonNode at(JsonNode row, String path) {
        int dot = path.indexOf('.');
        return dot < 0 || row.has(path)
                ? row.path(path)
                : at(row.path(path.substring(0, dot)), path.substring(dot + 1));
    }

    /** The column for a table. One of the listing's default columns keeps its formatting. */
    Column readable(String typed) {
        return headed(typed).orElseGet(() -> {
            Column field = exact(typed);
            return new Column(field.heading().toUpperCase(Locale.ROOT), field.cell());
        });
    }

    /** For JSON: the value as the row has it, under the name that was typed. */
    Column exact(String typed) {
        String path = typed.startsWith(".") ? typed.substring(1) : typed;
        String first = path.split("\\.", 2)[0];
        Optional<Column> column = headed(typed);
        if (column.isPresent() && !anyHas(first)) {
            return new Column(path, column.get().cell());
        }
        require(first);
        return new Column(path, row -> at(row, path));
    }

    /** Rows without a value come last in either direction. */
    Comparator<JsonNode> order(List<String> keys) {
        return keys.stream().map(this::order).reduce(Comparator::thenComparing).orElseThrow();
    }

    private Comparator<JsonNode> order(String key) {
        Comparator<JsonNode> values = FieldNames::compare;
        return Comparator.comparing(
                readable(key.replaceFirst("^[-+]", "")).cell(),
                Comparator.comparing((JsonNode value) -> value.isMissingNode() || value.isNull())
                        .thenComparing(key.startsWith("-") ? values.reversed() : values));
    }

    /** Refuses a field that no row has. It would be null, so {@code .mesages < 1} would be true for every row. */
    void require(String field) {
        if (rows.isEmpty() || anyHas(field) || COUNTS.contains(field) || OPTIONAL.contains(field)) {
            return;
        }
        Set<String> known = new TreeSet<>();
        rows.forEach(row -> row.fieldNames().forEachRemaining(known::add));
        known.removeIf(name -> name.endsWith("_details") && known.contains(name.replace("_details", "")));
        throw new UsageException("nothing listed has the field '" + field + "'")
                .and(Suggestions.didYouMean(field, known))
                .and("The fields are " + String.join(", ", known));
    }

    boolean isNumeric(String field) {
        return COUNTS.contains(field)
                ? rows.isEmpty()
                        || rows.stream().noneMatch(row -> row.path(field).isContainerNode())
                : rows.stream().anyMatch(row -> row.path(field).isNumber());
    }

    boolean isBoolean(String field) {
        return rows.stream().anyMatch(row -> row.path(field).isBoolean());
    }

    private boolean anyHas(String field) {
        return rows.stream().anyMatch(row -> row.has(field));
    }

    private Optional<Column> headed(String typed) {
        String heading = typed.replace('_', ' ');
        return usual.stream()
                .filter(column -> column.heading().equalsIgnoreCase(heading))
                .findFirst();
    }

    private static int compare(JsonNode a, JsonNode b) {
        if (a.isNumber() != b.isNumber()) {
            return a.isNumber() ? -1 : 1;
        }
        return a.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : text(a).compareTo(text(b));
    }

    private static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText();
    }
}
