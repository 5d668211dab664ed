package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.output.Column;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose rows, for a listing or for a command on many things. */
public class SelectorOptions {
    @Option(
            names = "--pattern",
            paramLabel = "GLOB",
            description = "Select by whole name, such as 'orders.*'. May be repeated.")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "EXPR",
            description = "Select by a jq condition on the fields that the list's -o json shows.")
    private @Nullable String where;

    @Option(names = "--all-vhosts", description = "Cover every virtual host.")
    private boolean allVhosts;

    public boolean allVhosts() {
        return allVhosts;
    }

    /** Adds a VHOST column under {@code --all-vhosts}, where a name alone is ambiguous. */
    public Column[] withVhost(Column[] usual, List<? extends JsonNode> rows) {
        List<Column> all = new ArrayList<>(List.of(usual));
        if (allVhosts
                && all.stream().noneMatch(column -> column.heading().equals("VHOST"))
                && rows.stream().anyMatch(row -> row.has("vhost"))) {
            all.add(1, Column.of("VHOST", "vhost"));
        }
        return all.toArray(Column[]::new);
    }

    /** Refuses a faulty pattern or expression. */
    public RowFilter filter() {
        return new RowFilter(patterns, where, changesSelection());
    }

    /** Whether the command deletes, purges or otherwise changes what these options select. */
    boolean changesSelection() {
        return false;
    }
}
