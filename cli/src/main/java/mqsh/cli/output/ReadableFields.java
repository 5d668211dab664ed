package mqsh.cli.output;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;

/** Properties and headers for a person: times as dates, and a stack trace or a list of tables on lines of its own. */
final class ReadableFields {
    private static final String INDENT = "  ";

    private ReadableFields() {}

    /** The lines of a value are indented, so that none can pass for a field or a message. */
    static void print(Output out, Style style, String name, FieldValue value) {
        List<String> lines = lines(value);
        String label = INDENT + out.styled(style, name + ":");
        if (lines.size() == 1) {
            out.line(label + " " + Escapes.line(lines.get(0)));
        } else {
            out.line(label);
            lines.forEach(line -> out.line(INDENT.repeat(2) + Escapes.line(line.replace("\t", INDENT))));
        }
    }

    private static List<String> lines(FieldValue value) {
        if (value instanceof FieldValue.Array array && array.values().stream().anyMatch(FieldTable.class::isInstance)) {
            return array.values().stream().map(ReadableFields::inline).toList();
        }
        return value instanceof FieldValue.Text text && text.value().lines().count() > 1
                ? text.value().lines().toList()
                : List.of(inline(value));
    }

    private static String inline(FieldValue value) {
        if (value instanceof FieldValue.Timestamp time && time.epochSeconds() >>> 33 == 0) {
            return Instant.ofEpochSecond(time.epochSeconds()).toString();
        }
        if (value instanceof FieldValue.Array array) {
            return array.values().stream().map(ReadableFields::inline).collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof FieldTable table
                ? table.entries().entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + inline(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"))
                : value.toString();
    }
}
