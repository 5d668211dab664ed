package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.jq.Jq;

/** {@code --where} over the rows of a listing. It is a separate class so that a listing without it does not load jq. */
final class RowExpression {
    /** The expression fails on the row, or depends on a number that the row lacks. */
    static final class Undecided extends Exception {
        private static final long serialVersionUID = 1;

        Undecided(String why) {
            super(why, null, false, false);
        }
    }

    /** An expression with one of these handles missing values itself, so mqsh does not check for them. */
    private static final Pattern HANDLES_NULL = Pattern.compile("\\bnull\\b|//|\\bhas\\(");

    private static final Pattern COMPARED_WITH_TEXT =
            Pattern.compile("(?<![\\w\\]\"])\\.(\\w+)\\s*(?:[<>]=?|[!=]=)\\s*\"(-?[\\d.]+|true|false)\"");

    private static final Pattern NESTED_AND_LESS = Pattern.compile("(?<![\\w\\]\"])\\.(\\w+(?:\\.\\w+)+)\\s*<");

    private static final Pattern WHOLE_SELECT = Pattern.compile("(?s)select\\((.*)\\)");

    private final String source;
    private final boolean strict;
    private final Jq expression;
    private final List<String> nestedAndLess;

    /** @param strict refuses an expression that does not give one true or false for each row */
    RowExpression(String source, boolean strict) {
        if (source.isBlank()) {
            throw new UsageException("--where is empty. Give it an expression, such as '.messages > 0'");
        }
        this.source = source;
        this.strict = strict;
        this.expression = strict ? Jq.strictQuestion(source) : Jq.question(source);
        this.nestedAndLess = HANDLES_NULL.matcher(source).find()
                ? List.of()
                : NESTED_AND_LESS
                        .matcher(source)
                        .results()
                        .map(found -> found.group(1))
                        .toList();
    }

    /**
     * Searches the expression's text, which also finds forms such as <code>{messages}</code> and {@code
     * getpath(["messages"])}.
     */
    boolean mayRead(Set<String> fields) {
        return fields.stream().anyMatch(source::contains);
    }

    /**
     * Refuses an expression that reads a field that no row has. Returns the numeric fields that it assumes are present.
     */
    List<String> check(FieldNames fields) {
        List<String> read = expression.pathsOfInput().stream()
                .map(path -> path.get(0))
                .distinct()
                .toList();
        read.forEach(fields::require);
        for (Matcher compared = COMPARED_WITH_TEXT.matcher(source); compared.find(); ) {
            String field = compared.group(1);
            if (fields.isNumeric(field) || fields.isBoolean(field)) {
                throw new UsageException(
                        "." + field + " is not text, and to jq it is less than any text and equal to none. Write "
                                + compared.group(2) + " without the quotes");
            }
        }
        return HANDLES_NULL.matcher(source).find()
                ? List.of()
                : read.stream().filter(fields::isNumeric).toList();
    }

    /** jq sorts null below 0, so without these checks a queue that is down would match {@code .messages < 1}. */
    boolean holdsFor(JsonNode row, List<String> numbers) throws Undecided {
        boolean holds = evaluate(row);
        for (String path : holds ? nestedAndLess : List.<String>of()) {
            if (FieldNames.at(row, path).isMissingNode()) {
                throw new Undecided("the broker does not tell its " + path);
            }
        }
        for (String field : numbers) {
            if (!row.hasNonNull(field)) {
                ObjectNode supposed = row.deepCopy();
                if (holds || evaluate(supposed.put(field, 0)) || evaluate(supposed.put(field, Long.MAX_VALUE))) {
                    throw new Undecided("the broker does not tell its " + field);
                }
            }
        }
        return holds;
    }

    private boolean evaluate(JsonNode row) throws Undecided {
        try {
            List<JsonNode> values = expression.apply(row);
            if (values.stream().anyMatch(JsonNode::isNumber)) {
                throw new UsageException(
                        "--where gives a number, and to jq even 0 is true. Compare it: " + source + " > 0");
            }
            if (strict) {
                requireTrueOrFalse(values);
            }
            return values.stream().anyMatch(value -> !value.isNull() && (!value.isBoolean() || value.asBoolean()));
        } catch (Jq.Inapplicable e) {
            throw new Undecided(String.valueOf(e.getMessage()));
        }
    }

    /** Null, or no value at all, selects nothing and is therefore harmless. */
    private void requireTrueOrFalse(List<JsonNode> values) {
        for (JsonNode value : values) {
            if (!value.isBoolean() && !value.isNull()) {
                throw new UsageException("--where must give true or false, because jq takes any other value for true")
                        .and(likelyComparison(value));
            }
        }
        if (values.size() > 1) {
            throw new UsageException("--where must give one true or false, and it gives several. Write any(" + source
                    + "; .) or all(" + source + "; .)");
        }
    }

    private String likelyComparison(JsonNode value) {
        Matcher select = WHOLE_SELECT.matcher(source.strip());
        if (select.matches()) {
            return "Leave out the select: " + select.group(1);
        }
        if (source.strip().startsWith("\"")) {
            return "To select by name, use --pattern GLOB, or compare: .name == " + source;
        }
        return "Compare it: " + source + (value.isTextual() ? " == \"TEXT\"" : " | length > 0");
    }

    @Override
    public String toString() {
        return source;
    }
}
