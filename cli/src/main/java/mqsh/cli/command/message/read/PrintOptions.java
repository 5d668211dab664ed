package mqsh.cli.command.message.read;

import mqsh.cli.command.Invocation;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.output.Progress;
import mqsh.cli.pipeline.PrintSink;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command prints the messages it reads. */
public final class PrintOptions {
    @Option(
            names = "--format",
            paramLabel = "TEMPLATE",
            description = "Print each message like '{{.routing_key}} {{.json.id}}'.")
    private @Nullable String template;

    boolean hasTemplate() {
        return template != null;
    }

    public MessagePrinter printer(Invocation invocation, ReadOptions readOptions) {
        return MessagePrinter.of(invocation.out(), template, readOptions.bodies(invocation));
    }

    public PrintSink sink(Invocation invocation, ReadOptions readOptions) {
        return new PrintSink(invocation.out(), printer(invocation, readOptions), invocation.cancellation());
    }

    /** A progress bar, unless the terminal shows the messages. */
    static Progress progress(Invocation invocation) {
        return new Progress(invocation.notices(), !invocation.out().isTerminal());
    }
}
