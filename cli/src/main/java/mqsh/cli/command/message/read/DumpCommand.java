package mqsh.cli.command.message.read;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.output.DumpFile;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.output.Output;
import mqsh.cli.output.Progress;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PrintSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description =
                "Save a queue's messages as JSON Lines, which replay can send again. They stay in the queue unless you add --take.",
        footer = {
            "mqsh dump orders orders.jsonl",
            "mqsh dump orders orders.jsonl.gz --take",
            "mqsh dump orders | jq .headers"
        })
public final class DumpCommand implements Action {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue to save.")
    private Destination from;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "The file to write, compressed if it ends in .gz (default: standard output).")
    private String file = "-";

    @Option(names = "--take", description = "Remove each message from the queue once it is saved.")
    private boolean take;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    private @Nullable Long count;

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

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
        long wanted = ReadOptions.count(count, ReadRequest.UNLIMITED);
        Predicate<Delivery> filter = readOptions.filter(invocation);
        Path path = file.equals("-") ? null : invocation.environment().resolve(Path.of(file));
        DepthBeforeReading depth = DepthBeforeReading.of(invocation.broker(), from, invocation.driverOptions());
        if (!readOptions.force()) {
            confirm(invocation, path);
        }
        if (take && readOptions.force() && path != null && DumpFile.holdsData(path)) {
            // The file is not overwritten. Many refusals advise --force, and it may hold the only copy of what an
            // earlier run took.
            invocation
                    .notices()
                    .warn(file + " was not empty, and is kept as "
                            + DumpFile.setAside(path).getFileName());
        }
        try (DumpFile target = path == null ? null : new DumpFile(path)) {
            ReadRequest request = readOptions.request(
                    invocation,
                    from,
                    ReadRequest.Mode.of(take, readOptions.isFiltered()),
                    ReadRequest.Span.BACKLOG,
                    wanted);
            Source source = Sources.open(invocation.broker(), request.preserving());
            Output out = begin(
                    invocation, target, take ? Sources.requireRemoving(source, from, "Leave out --take") : source);
            Sink sink = new PrintSink(out, MessagePrinter.json(out), invocation.cancellation());
            Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                    .taking(take)
                    .filtered(filter)
                    .showing(new Progress(invocation.notices(), !out.isTerminal()));
            String verb = take ? "Dumped and removed" : "Dumped";
            try {
                pump.runToEnd(source, verb);
            } catch (Failure failure) {
                throw take && target != null && sink.done() > 0
                        ? failure.and(file + " holds their only copy, so name another FILE for the rest")
                        : failure;
            }
            String sentence = verb + " " + Words.messages(sink.done()) + " from " + from;
            if (target == null) {
                invocation.notices().info(sentence + ".");
            } else {
                invocation
                        .out()
                        .result(Result.of(sentence + " to " + file + ".")
                                .with("dumped", sink.done())
                                .with("removed", take)
                                .with("file", file));
            }
        }
        depth.warnOfHeld(invocation.notices());
    }

    private void confirm(Invocation invocation, @Nullable Path path) {
        if (path != null && DumpFile.holdsData(path)) {
            invocation.confirm(
                    file + " exists, and is not empty" + (take ? "; if dump --take wrote it, name another FILE" : ""),
                    "Overwrite");
        } else if (take && (path == null ? invocation.out().isTerminal() : DumpFile.isDevice(path))) {
            invocation.confirm(
                    "this removes the messages of " + from + " and saves them nowhere; to keep them, name a FILE",
                    "Do");
        }
    }

    private static Output begin(Invocation invocation, @Nullable DumpFile target, Source source) {
        try {
            return target == null ? invocation.out() : target.begin(invocation.environment(), invocation.notices());
        } catch (Failure failure) {
            source.close();
            throw failure;
        }
    }
}
