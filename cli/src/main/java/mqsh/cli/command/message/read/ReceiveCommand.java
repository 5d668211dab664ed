package mqsh.cli.command.message.read;

import java.time.Duration;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.ScanToEnd;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "receive",
        description = "Take messages from a queue and print them. Each is removed only once it is written out.",
        footer = {
            "mqsh receive orders",
            "mqsh receive orders --all -o json > orders.jsonl",
            "mqsh receive orders --where '.json.id == 42' --timeout 30s"
        })
public final class ReceiveCommand implements Action.Writes {
    @Parameters(paramLabel = "DEST", description = "A queue, or topic://NAME.")
    private Destination from;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "How many to take (default: 1).")
    private @Nullable Long count;

    @Option(
            names = {"-a", "--all"},
            description = "Take every message that is in the queue now, and then stop.")
    private boolean all;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "TIME",
            description = "How long to wait for messages (default: 5s).")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    @Mixin
    private PrintOptions printOptions = new PrintOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        long wanted = ReadOptions.count(count, all, 1);
        Sink sink = printOptions.sink(invocation, readOptions);
        // A search goes through all that is waiting, however long that takes.
        boolean searches = !all && readOptions.isFiltered();
        Limits limits = all || searches ? Limits.count(wanted) : Limits.waitingFor(wanted, timeout);
        Pump pump = new Pump(sink, limits, invocation.cancellation())
                .filtered(readOptions.filter(invocation))
                .showing(PrintOptions.progress(invocation));
        Source source = readOptions.read(
                invocation, from, true, all ? ReadRequest.Span.BACKLOG : ReadRequest.Span.PULL, wanted);
        pump.runToEnd(searches ? ScanToEnd.after(() -> timeout, source, from, invocation.broker()) : source, "Took");
        if (!all && sink.done() < wanted) {
            throw ListenOptions.tooFew(sink.done(), wanted, from.toString(), " within " + Durations.format(timeout));
        }
    }
}
