package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.command.listing.SelectorOptions;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Console;
import mqsh.cli.output.Notices;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = "Watch the depth, rates and consumers of queues live. Press Enter to open a queue, p to peek"
                + " at it, and q to quit. In a pipe it prints one table.",
        footer = {
            "mqsh top",
            "mqsh top orders --sort in --interval 5s",
            "mqsh top --all-vhosts --where '.messages > 0'",
            "mqsh top --count 60 -o json"
        })
public final class TopCommand implements Action.Reads {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only the queues whose names contain this.")
    private String text = "";

    @Mixin
    private SelectorOptions selectors = new SelectorOptions();

    @Option(names = "--interval", paramLabel = "TIME", description = "The time between updates (default: 2s).")
    private Duration interval = Duration.ofSeconds(2);

    @Option(
            names = "--sort",
            paramLabel = "COLUMN",
            description = "Sort by messages (default), in, out, consumers or name.")
    private String sort = "messages";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Print N updates as plain tables, and exit.")
    private @Nullable Long count;

    @Override
    public void run(Invocation invocation) {
        SortKey order = SortKey.parse(sort.toLowerCase(Locale.ROOT));
        if (interval.compareTo(SHORTEST_INTERVAL) < 0 || (count != null && count < 1)) {
            throw new UsageException("--interval must be at least 100ms, and --count at least 1");
        }
        RowFilter filter = selectors.filter();
        QueueWatch watch = new QueueWatch(selectors.allVhosts());
        watch.sample(listing(invocation, filter, invocation.notices()), System.nanoTime());
        Output out = invocation.out();
        boolean fullScreen = count == null
                && out.isTerminal()
                && (out.format() == OutputFormat.AUTO || out.format() == OutputFormat.TEXT)
                && !"dumb".equals(invocation.environment().variables().get("TERM"));
        if (fullScreen) {
            // A warning would be written across the screen.
            OutputStream nowhere = OutputStream.nullOutputStream();
            Notices unseen = new Notices(Console.of(InputStream.nullInputStream(), nowhere, nowhere, ""), true);
            new TopScreen(
                            invocation,
                            watch,
                            new QueueTable(watch, order, text, out),
                            () -> listing(invocation, filter, unseen),
                            interval)
                    .run();
        } else {
            print(invocation, filter, watch, order);
        }
    }

    private List<JsonNode> listing(Invocation invocation, RowFilter filter, Notices notices) {
        return filter.select(
                new QueueSurvey(invocation, selectors.allVhosts(), filter::matchesName).latest(),
                RowFilter.NAME,
                notices);
    }

    private void print(Invocation invocation, RowFilter filter, QueueWatch watch, SortKey order) {
        Column[] columns = {
            Column.of("NAME", "name"),
            Column.of("MESSAGES", "messages"),
            Column.of("UNACKED", "messages_unacknowledged"),
            Column.of("CONSUMERS", "consumers"),
            Column.of("IN/S", "publish_rate"),
            Column.of("OUT/S", "deliver_rate"),
            Column.of("NET/S", "growth_rate")
        };
        for (long printed = 1; ; printed++) {
            List<JsonNode> rows = watch.rows(order).stream()
                    .filter(row -> row.id().name().contains(text))
                    .<JsonNode>map(QueueRow::json)
                    .toList();
            invocation.out().listing(rows, selectors.withVhost(columns, rows));
            invocation.out().flush();
            if (count == null || printed >= count || !invocation.cancellation().sleep(interval)) {
                return;
            }
            watch.sample(listing(invocation, filter, invocation.notices()), System.nanoTime());
        }
    }
}
