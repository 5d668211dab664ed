package mqsh.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays rows out in aligned columns. */
final class Table {
    private Table() {}

    /** The heading line, then one line a row. */
    static List<String> lines(List<? extends JsonNode> rows, List<Column> columns) {
        StringBuilder[] lines = new StringBuilder[rows.size() + 1];
        Arrays.setAll(lines, i -> new StringBuilder(100));
        String[] cells = new String[lines.length];
        for (Column column : columns) {
            cells[0] = column.heading();
            int width = width(cells[0]);
            boolean numeric = false;
            int filled = 1;
            for (JsonNode row : rows) {
                JsonNode value = column.cell().apply(row);
                numeric |= value.isNumber();
                cells[filled] = cell(value);
                width = Math.max(width, width(cells[filled++]));
            }
            String spaces = " ".repeat(width + 2);
            for (int i = 0; i < lines.length; i++) {
                int padding = width - width(cells[i]);
                lines[i].append(spaces, 0, numeric ? padding : 0)
                        .append(cells[i])
                        .append(spaces, 0, (numeric ? 0 : padding) + 2);
            }
        }
        return Stream.of(lines).map(line -> line.toString().stripTrailing()).toList();
    }

    static String cell(JsonNode value) {
        return Escapes.line(plain(value));
    }

    private static String plain(JsonNode value) {
        if (value.isObject()) {
            StringJoiner fields = new StringJoiner(" ");
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                fields.add(field.getKey() + "=" + nested(field.getValue()));
            }
            return fields.toString();
        }
        if (value.isArray()) {
            return value.valueStream().map(Table::nested).collect(Collectors.joining(","));
        }
        return value.isNull() ? "" : value.asText();
    }

    private static String nested(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
