package mqsh.cli.command.message.read;

import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.output.Progress;
import mqsh.cli.pipeline.PrintSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command prints the messages it reads. */
public final class PrintOptions {
    @Option(
            names = "--format",
            paramLabel = "TEMPLATE",
            description = "One line for each message, such as '{{.routing_key}} {{.json.id}}'.")
    private @Nullable String template;

    boolean hasTemplate() {
        return template != null;
    }

    public MessagePrinter printer(Invocation invocation, ReadOptions selection) {
        return MessagePrinter.of(invocation.out(), template, selection.bodies(invocation));
    }

    public PrintSink sink(Invocation invocation, ReadOptions selection) {
        return new PrintSink(invocation.out(), printer(invocation, selection), invocation.cancellation());
    }

    /** A bar, unless the terminal is busy showing the messages. */
    static Progress progress(Invocation invocation) {
        return new Progress(invocation.notices(), !invocation.out().isTerminal());
    }

    /** Runs the pump. A failure, or Ctrl-C, is reported with how many messages had been handled. */
    public static Pump.Ending run(Pump pump, Source source, Sink sink, String verb) {
        try {
            Pump.Ending ending = pump.run(source);
            if (ending == Pump.Ending.CANCELLED) {
                throw new CancelledException();
            }
            return ending;
        } catch (Failure failure) {
            throw pump.withDoubts(failure.and(sink.done() == 0 ? "" : verb + " " + Words.messages(sink.done())));
        }
    }
}
