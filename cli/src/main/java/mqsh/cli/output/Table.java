package mqsh.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays rows out in aligned columns. */
final class Table {
    private Table() {}

    /** The heading line, then one line a row. */
    static List<String> lines(List<? extends JsonNode> rows, List<Column> columns) {
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
        for (Column column : columns) {
            List<JsonNode> values = rows.stream().map(column.cell()).toList();
            boolean numeric = values.stream().anyMatch(JsonNode::isNumber);
            List<String> cells = Stream.concat(
                            Stream.of(column.heading()), values.stream().map(Table::cell))
                    .toList();
            int width = cells.stream().mapToInt(Table::width).max().orElse(0);
            for (int i = 0; i < cells.size(); i++) {
                String padding = " ".repeat(width - width(cells.get(i)));
                lines.get(i)
                        .append(numeric ? padding + cells.get(i) : cells.get(i) + padding)
                        .append("  ");
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }

    static String cell(JsonNode value) {
        return Escapes.line(plain(value));
    }

    private static String plain(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> field.getKey() + "=" + nested(field.getValue()))
                    .collect(Collectors.joining(" "));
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
