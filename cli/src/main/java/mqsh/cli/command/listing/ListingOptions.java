package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.Stack;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of every listing, and the code that filters, sorts and prints its rows. */
public final class ListingOptions extends SelectorOptions {
    /** Takes {@code -user} as a value, where picocli would see {@code -u ser}. */
    public static final class SortKeys implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete")
        public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
            if (arguments.isEmpty() || arguments.peek().startsWith("--")) {
                throw new UsageException("--sort needs a field, such as name or -messages");
            }
            String earlier = option.getValue();
            option.setValue(earlier == null ? arguments.pop() : earlier + "," + arguments.pop());
        }
    }

    @Option(
            names = "--sort",
            paramLabel = "[-]FIELD",
            parameterConsumer = SortKeys.class,
            description = "Sort by this field, or several with commas. -FIELD puts the largest first.")
    private @Nullable String sort;

    @Option(
            names = "--columns",
            paramLabel = "FIELD,...",
            description = "Show these fields, such as name,arguments.x-message-ttl.")
    private @Nullable String columns;

    /**
     * The management API's rows for the chosen virtual host, or for all.
     *
     * @param ofOne makes the path from the encoded name of the virtual host
     */
    public List<JsonNode> fetch(Invocation invocation, String ofAll, UnaryOperator<String> ofOne) {
        ManagementApi api = invocation.management();
        return api.list(allVhosts() ? ofAll : ofOne.apply(ManagementApi.path(api.vhost())));
    }

    /** Selects, sorts and prints rows that are known by their {@code name}. */
    public void print(Invocation invocation, List<? extends JsonNode> rows, Column... usual) {
        print(invocation, rows, RowFilter.NAME, usual);
    }

    /** Selects, sorts and prints rows. {@code --pattern} must match one of the fields in {@code names}. */
    public void print(Invocation invocation, List<? extends JsonNode> rows, List<String> names, Column... usual) {
        RowFilter filter = filter();
        List<JsonNode> chosen = filter.select(rows, names, invocation.notices());
        FieldNames fields = new FieldNames(rows, List.of(usual));
        if (sort != null) {
            chosen = chosen.stream().sorted(fields.order(split("--sort", sort))).toList();
        }
        Output out = invocation.out();
        if (columns == null) {
            out.listing(chosen, withVhost(usual, rows));
        } else {
            printColumns(out, chosen, fields, split("--columns", columns));
        }
        if (chosen.isEmpty() && filter.narrows()) {
            out.flush();
            invocation.notices().info(("Nothing matches " + filter + ". " + filter.advice()).strip());
        }
    }

    /** The fields that {@code --sort} names. */
    List<String> sortFields() {
        return sort == null ? List.of() : split("--sort", sort.replaceAll("(^|,) *[-+]", "$1"));
    }

    /** Whether the output or its order depends on other fields than these. */
    boolean needsMoreThan(Set<String> fields, Output out) {
        return (columns == null ? out.isJson() : !fields.containsAll(split("--columns", columns)))
                || !fields.containsAll(sortFields());
    }

    private static void printColumns(Output out, List<JsonNode> rows, FieldNames fields, List<String> names) {
        List<Column> shown = names.stream()
                .map(name -> out.isJson() ? fields.exact(name) : fields.readable(name))
                .toList();
        if (out.isJson()) {
            out.json(rows.stream().map(row -> narrowed(row, shown)).toList());
        } else if (out.format() == OutputFormat.RAW) {
            rows.forEach(row ->
                    out.line(shown.stream().map(column -> column.text(row)).collect(Collectors.joining("\t"))));
        } else {
            out.listing(rows, shown.toArray(Column[]::new));
        }
    }

    private static ObjectNode narrowed(JsonNode row, List<Column> shown) {
        ObjectNode narrow = Json.object();
        for (Column column : shown) {
            JsonNode value = column.cell().apply(row);
            narrow.set(column.heading(), value.isMissingNode() ? null : value);
        }
        return narrow;
    }

    private static List<String> split(String option, String list) {
        List<String> names = Stream.of(list.split(",", -1)).map(String::strip).toList();
        if (names.contains("")) {
            throw new UsageException(option + " has an empty field. Write it as " + option + " name,messages");
        }
        return names;
    }
}
