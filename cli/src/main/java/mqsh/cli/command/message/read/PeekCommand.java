package mqsh.cli.command.message.read;

import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "peek",
        description = "Show the first messages of a queue, and leave them there.",
        footer = {
            "mqsh peek orders",
            "mqsh peek orders --by .json.status",
            "mqsh peek orders --all --where '.headers.tenant == \"acme\"' -o json"
        })
public final class PeekCommand implements Action.Reads {
    @Parameters(paramLabel = "QUEUE", description = "The queue to look at.")
    private Destination from;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "How many to show (default: 10).")
    private @Nullable Long count;

    @Option(
            names = {"-a", "--all"},
            description = "Show all of them.")
    private boolean all;

    @Option(
            names = "--by",
            paramLabel = "JQ",
            description = "Count the whole queue by this value, such as .json.status, and show no messages.")
    private @Nullable String by;

    @Mixin
    private ReadOptions selection = new ReadOptions();

    @Mixin
    private PrintOptions printing = new PrintOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        if (by != null) {
            count(invocation, new CountBy(by, selection.bodies(invocation)));
            return;
        }
        long wanted = ReadOptions.count(count, all, 10);
        Sink sink = printing.sink(invocation, selection);
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                .taking(false)
                .filtered(selection.filter(invocation))
                .showing(PrintOptions.progress(invocation));
        DepthBeforeReading depth = DepthBeforeReading.of(invocation.broker(), from, invocation.driverOptions());
        PrintOptions.run(pump, selection.peek(invocation, from, wanted), sink, "Showed");
        invocation
                .notices()
                .info("Showed " + Words.messages(sink.done())
                        + depth.depth().map(before -> rest(before, sink.done())).orElse("") + ".");
    }

    private void count(Invocation invocation, CountBy counting) {
        if (printing.hasTemplate()) {
            throw new UsageException("--format and --by both choose the output. Give one of them");
        }
        long wanted = ReadOptions.count(count, all, ReadRequest.UNLIMITED);
        Sink sink = Sink.of(counting::count);
        Pump pump =
                new Pump(sink, Limits.count(wanted), invocation.cancellation()).filtered(selection.filter(invocation));
        DepthBeforeReading depth = DepthBeforeReading.of(invocation.broker(), from, invocation.driverOptions());
        Source source = selection.read(invocation, from, false, ReadRequest.Span.BACKLOG, wanted);
        CountBy.run(invocation, pump, source, sink, counting::print);
        invocation.notices().info("Counted " + Words.messages(sink.done()) + ".");
        depth.warnOfHeld(invocation.notices());
        counting.conclude(invocation.notices());
    }

    private static String rest(QueueAdmin.Depth depth, long shown) {
        return "; " + Math.max(0, depth.ready() - shown) + " more ready, "
                + (depth.unacknowledged().isPresent() ? depth.unacknowledged().getAsLong() : "an unknown number")
                + " unacknowledged";
    }
}
