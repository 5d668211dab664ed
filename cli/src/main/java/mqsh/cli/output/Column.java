package mqsh.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.function.Function;

/** One column of a listing: its heading, and how a row gives its cell. Numbers are aligned to the right. */
public record Column(String heading, Function<JsonNode, JsonNode> cell) {
    public static Column of(String heading, String field) {
        return new Column(heading, row -> row.path(field));
    }

    public static Column text(String heading, Function<JsonNode, String> cell) {
        return new Column(heading, row -> TextNode.valueOf(cell.apply(row)));
    }

    /** The cell on one line, escaped. */
    public String text(JsonNode row) {
        return Table.cell(cell.apply(row));
    }
}
