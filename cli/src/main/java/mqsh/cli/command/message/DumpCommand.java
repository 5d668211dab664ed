package mqsh.cli.command.message;

import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PrintSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description =
                "Write a queue's messages as JSON Lines that replay restores exactly. They stay in the queue, unless --take is given.",
        footer = {"mqsh dump orders > orders.jsonl", "mqsh dump orders --take | gzip > orders.jsonl.gz"})
public final class DumpCommand implements Action {
    @Parameters(paramLabel = "QUEUE", description = "The queue to write out.")
    private Destination from;

    @Option(names = "--take", description = "Remove each message once it is written out.")
    private boolean take;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "At most this many.")
    private @Nullable Long count;

    @Mixin
    private Selection selection = new Selection();

    @Override
    public boolean writes() {
        return take;
    }

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        long wanted = Selection.count(count, ReadRequest.UNLIMITED);
        Sink sink = new PrintSink(invocation.out(), MessagePrinter.json(invocation.out()));
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                .taking(take)
                .filtered(selection.filter(invocation))
                .showing(Printing.progress(invocation));
        Census census = Census.of(invocation.broker(), from);
        Source source = selection.read(invocation, from, take, ReadRequest.Span.BACKLOG, wanted);
        String verb = take ? "Dumped and removed" : "Dumped";
        Printing.run(pump, take ? Selection.removing(source, from, "Leave out --take") : source, sink, verb);
        invocation.notices().info(verb + " " + Words.messages(sink.done()) + " from " + from + ".");
        census.warnOfHeld(invocation.notices());
    }
}
