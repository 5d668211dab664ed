package mqsh.cli.command.message.read;

import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.QueueAdmin;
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
    @Parameters(paramLabel = "QUEUE", description = "The queue to browse.")
    private Destination from;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "How many to show (default: 10).")
    private @Nullable Long count;

    @Option(
            names = {"-a", "--all"},
            description = "Show all the messages.")
    private boolean all;

    @Option(
            names = "--by",
            paramLabel = "JQ",
            description = "Count all the messages by this jq value, such as .json.status, instead of showing them.")
    private @Nullable String by;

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
        if (by != null) {
            count(invocation, new CountBy(by, readOptions.bodies(invocation)));
            return;
        }
        long wanted = ReadOptions.count(count, all, 10);
        Sink sink = printOptions.sink(invocation, readOptions);
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                .taking(false)
                .filtered(readOptions.filter(invocation))
                .showing(PrintOptions.progress(invocation));
        DepthBeforeReading depth = DepthBeforeReading.of(invocation.broker(), from, invocation.driverOptions());
        pump.runToEnd(readOptions.peek(invocation, from, wanted), "Showed");
        invocation
                .notices()
                .info("Showed " + Words.messages(sink.done())
                        + depth.depth().map(before -> rest(before, sink.done())).orElse("") + ".");
    }

    private void count(Invocation invocation, CountBy countBy) {
        if (printOptions.hasTemplate()) {
            throw new UsageException("--format and --by both choose the output. Give one of them");
        }
        long wanted = ReadOptions.count(count, all, ReadRequest.UNLIMITED);
        Sink sink = Sink.of(countBy::count);
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                .filtered(readOptions.filter(invocation));
        DepthBeforeReading depth = DepthBeforeReading.of(invocation.broker(), from, invocation.driverOptions());
        Source source = readOptions.read(invocation, from, false, ReadRequest.Span.BACKLOG, wanted);
        CountBy.run(invocation, pump, source, countBy::print);
        invocation.notices().info("Counted " + Words.messages(sink.done()) + ".");
        depth.warnOfHeld(invocation.notices());
        countBy.conclude(invocation.notices());
    }

    private static String rest(QueueAdmin.Depth depth, long shown) {
        return "; " + Math.max(0, depth.ready() - shown) + " more ready, "
                + (depth.unacknowledged().isPresent() ? depth.unacknowledged().getAsLong() : "an unknown number")
                + " unacknowledged";
    }
}
