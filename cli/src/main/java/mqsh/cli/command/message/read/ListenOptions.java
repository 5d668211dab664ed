package mqsh.cli.command.message.read;

import java.time.Duration;
import java.util.function.LongFunction;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.OutputClosedException;
import mqsh.cli.error.SilentExit;
import mqsh.cli.error.TimedOutException;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Reconnection;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the loop of a command that streams until it is stopped. */
public final class ListenOptions {
    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    private @Nullable Long count;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "TIME",
            description = "Stop after this long.")
    private Duration timeout = Durations.FOREVER;

    @Option(names = "--idle", paramLabel = "TIME", description = "Stop after this long without a message.")
    private Duration idle = Durations.FOREVER;

    @Option(
            names = "--background",
            description = "In mqsh's shell or a script: keep listening while the next lines run.")
    private boolean background;

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    @Mixin
    private PrintOptions printOptions = new PrintOptions();

    public ReadOptions readOptions() {
        return readOptions;
    }

    public PrintOptions printOptions() {
        return printOptions;
    }

    /**
     * Prints or answers messages until a limit or Ctrl-C, and reconnects if the connection is lost.
     *
     * @param open opens a source for that many messages; it is called again for each reconnection
     */
    public void listen(Invocation invocation, String from, Sink sink, LongFunction<Source> open, String verb) {
        Runnable onListening = invocation.session().onListening();
        if (background && onListening == null) {
            throw new UsageException(
                    "--background works in mqsh's own shell and scripts. Here, end the line with & instead");
        }
        long wanted = ReadOptions.count(count, ReadRequest.UNLIMITED);
        Pump pump = new Pump(sink, new Limits(wanted, timeout, idle, false), invocation.cancellation())
                .filtered(readOptions.filter(invocation));
        Source source = open.apply(wanted);
        invocation
                .notices()
                .info("Listening to " + from + " on " + invocation.broker().name() + ".");
        if (onListening != null) {
            onListening.run();
        }
        Pump.Ending ending;
        try {
            ending = Reconnection.run(
                    pump, source, () -> open.apply(pump.remaining()), invocation.notices(), invocation.cancellation());
        } catch (OutputClosedException readerLeft) {
            // A reader that has seen enough, such as head, is the normal end of a listener.
            throw new SilentExit(ExitCode.DONE.status());
        } catch (Failure failure) {
            throw pump.withAccount(failure, verb);
        }
        if (ending == Pump.Ending.TIMED_OUT && (count != null || sink.done() == 0)) {
            throw tooFew(sink.done(), wanted, from, " in time");
        }
        if (ending == Pump.Ending.CANCELLED) {
            invocation.notices().info(verb + " " + Words.messages(sink.done()) + ".");
        }
    }

    static Failure tooFew(long arrived, long wanted, String from, String when) {
        return new TimedOutException((arrived == 0 ? "no message" : "only " + arrived + " of " + Words.messages(wanted))
                + " arrived from " + from + when + ". To wait longer, raise --timeout");
    }
}
