package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.output.Column;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = "Watch queues live: depth, rates and consumers. In a pipe it prints one sample.",
        footer = {"mqsh top", "mqsh top orders --sort in --interval 5s", "mqsh top --count 60 -o json"})
public final class TopCommand implements Action.Reads {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);
    private static final Duration KEY_POLL = Duration.ofMillis(30);

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only the queues whose names contain this.")
    private String filter = "";

    @Option(names = "--interval", paramLabel = "TIME", description = "Between samples (default: 2s).")
    private Duration interval = Duration.ofSeconds(2);

    @Option(
            names = "--sort",
            paramLabel = "COLUMN",
            description = "messages (the default), in, out, consumers or name.")
    private String sort = "messages";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Print N samples as plain tables, and end.")
    private @Nullable Long count;

    @Override
    public void run(Invocation invocation) {
        Order order = Order.parse(sort.toLowerCase(Locale.ROOT));
        if (interval.compareTo(SHORTEST_INTERVAL) < 0 || (count != null && count < 1)) {
            throw Failure.usage("--interval must be at least 100ms, and --count at least 1");
        }
        QueueAdmin queues =
                invocation.require(QueueAdmin.class, "list queues. Use the broker's own protocol or console");
        QueueWatch watch = new QueueWatch(filter);
        watch.sample(queues.list(), System.nanoTime());
        Output out = invocation.out();
        boolean fullScreen = count == null
                && out.isTerminal()
                && (out.format() == OutputFormat.AUTO || out.format() == OutputFormat.TEXT)
                && !"dumb".equals(invocation.environment().variables().get("TERM"));
        if (fullScreen) {
            try (Screen screen = new Screen(invocation)) {
                show(queues, watch, new TopView(invocation.broker().name(), order, out), screen, invocation);
            }
        } else {
            print(queues, watch, order, invocation);
        }
    }

    private void print(QueueAdmin queues, QueueWatch watch, Order order, Invocation invocation) {
        for (long printed = 1; ; printed++) {
            List<JsonNode> rows =
                    watch.rows(order).stream().<JsonNode>map(QueueRow::json).toList();
            invocation
                    .out()
                    .listing(
                            rows,
                            Column.of("NAME", "name"),
                            Column.of("MESSAGES", "messages"),
                            Column.of("UNACKED", "messages_unacknowledged"),
                            Column.of("CONSUMERS", "consumers"),
                            Column.of("IN/S", "publish_rate"),
                            Column.of("OUT/S", "deliver_rate"),
                            Column.of("NET/S", "growth_rate"));
            invocation.out().flush();
            if (count == null || printed >= count || !invocation.cancellation().sleep(interval)) {
                return;
            }
            watch.sample(queues.list(), System.nanoTime());
        }
    }

    private void show(QueueAdmin queues, QueueWatch watch, TopView view, Screen screen, Invocation invocation) {
        String problem = "";
        long due = System.nanoTime() + interval.toNanos();
        screen.draw(size -> view.lines(watch, "", size));
        while (invocation.cancellation().sleep(KEY_POLL)) {
            String keys = screen.keys();
            if (keys.contains("q") || keys.equals("\033")) {
                return;
            }
            view.press(keys);
            boolean sampling = System.nanoTime() - due >= 0;
            if (sampling) {
                problem = sample(queues, watch);
                due = System.nanoTime() + interval.toNanos();
            }
            if (sampling || !keys.isEmpty()) {
                String shown = problem;
                screen.draw(size -> view.lines(watch, shown, size));
            }
        }
    }

    /** A broker that is restarting is what one watches for, so the view stays, and says why its figures are old. */
    private static String sample(QueueAdmin queues, QueueWatch watch) {
        try {
            watch.sample(queues.list(), System.nanoTime());
            return "";
        } catch (Failure failure) {
            if (failure.is(ExitCode.REFUSED)) {
                throw failure;
            }
            return failure.getMessage();
        }
    }
}
