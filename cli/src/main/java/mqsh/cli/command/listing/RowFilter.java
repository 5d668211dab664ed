package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Glob;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** {@code --pattern} and {@code --where}, compiled. A row must match one of the patterns, and the expression. */
public final class RowFilter {
    public static final List<String> NAME = List.of("name");

    private final List<Glob> patterns = new ArrayList<>();
    private final @Nullable RowExpression where;

    /** Refuses a faulty pattern or expression. */
    public RowFilter(List<String> patterns, @Nullable String where) {
        this(patterns, where, false);
    }

    /** @param strict for a command that changes what it selects: the expression must give true or false */
    RowFilter(List<String> patterns, @Nullable String where, boolean strict) {
        for (String pattern : patterns) {
            this.patterns.add(new Glob(pattern));
        }
        this.where = where == null ? null : new RowExpression(where, strict);
    }

    public boolean narrows() {
        return !patterns.isEmpty() || where != null;
    }

    public boolean hasExpression() {
        return where != null;
    }

    public boolean matchesName(String name) {
        return patterns.isEmpty() || patterns.stream().anyMatch(pattern -> pattern.test(name));
    }

    /** Whether the expression may depend on one of these fields. */
    public boolean mayRead(Set<String> fields) {
        return where != null && where.mayRead(fields);
    }

    /**
     * The rows that match. A row for which the expression cannot be decided is left out, with a warning.
     *
     * @param names the fields of which a pattern must match one
     */
    public List<JsonNode> select(List<? extends JsonNode> rows, List<String> names, Notices notices) {
        if (!narrows()) {
            return List.copyOf(rows);
        }
        List<JsonNode> named = rows.stream()
                .filter(row -> names.stream()
                        .map(field -> FieldNames.at(row, field))
                        .anyMatch(name -> patterns.isEmpty() || (name.isTextual() && matchesName(name.asText()))))
                .map(JsonNode.class::cast)
                .toList();
        if (where == null) {
            return named;
        }
        List<String> numbers = where.check(new FieldNames(rows, List.of()));
        List<JsonNode> chosen = new ArrayList<>();
        List<String> doubts = new ArrayList<>();
        for (JsonNode row : named) {
            try {
                if (where.holdsFor(row, numbers)) {
                    chosen.add(row);
                }
            } catch (RowExpression.Undecided e) {
                doubts.add("'" + FieldNames.at(row, names.get(0)).asText() + "': " + e.getMessage());
            }
        }
        if (!doubts.isEmpty()) {
            String doubt = "--where cannot be decided for " + doubts.get(0);
            if (doubts.size() == named.size()) {
                throw new UsageException(doubt);
            }
            notices.warn(doubt + ". It is left out"
                    + (doubts.size() > 1 ? ", with " + Words.count(doubts.size() - 1L, "other") : ""));
        }
        return chosen;
    }

    /** Whether the expression is known to hold for a row that was selected earlier and has been read again. */
    public boolean stillHolds(JsonNode row) {
        try {
            return where == null || where.holdsFor(row, where.check(new FieldNames(List.of(), List.of())));
        } catch (RowExpression.Undecided e) {
            return false;
        }
    }

    /** A hint for the user when nothing matched. It may be empty. */
    public String advice() {
        return where != null || patterns.isEmpty() ? "" : patterns.get(0).advice();
    }

    /** As it was typed. */
    @Override
    public String toString() {
        return (patterns.stream()
                                .map(pattern -> "--pattern " + Words.shellWord(pattern.toString()) + " ")
                                .collect(Collectors.joining())
                        + (where == null ? "" : "--where " + Words.shellWord(where.toString())))
                .strip();
    }
}
