package mqsh.cli.command.message.send;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.Source;
import mqsh.cli.output.Progress;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that publishes. */
public final class SendOptions {
    @Option(names = "--create", description = "Create the queue if it does not exist.")
    private boolean create;

    @Option(names = "--rate", paramLabel = "N", description = "Send at most this many messages a second.")
    private @Nullable Double rate;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long to wait for the broker to confirm (default: 30s).")
    private Duration timeout = PublishRequest.DEFAULT_CONFIRM_TIMEOUT;

    public boolean creates() {
        return create;
    }

    @Nullable
    public Pacer pacer() {
        return rate == null ? null : Pacer.rate(rate);
    }

    /** Opens a sink for new messages. */
    PublishSink sink(Invocation invocation, PublishSink.Addressing addressing) {
        return sink(invocation, invocation.broker(), PublishRequest.Purpose.NEW, false, addressing);
    }

    public PublishSink sink(
            Invocation invocation,
            Broker broker,
            PublishRequest.Purpose purpose,
            boolean force,
            PublishSink.Addressing addressing) {
        return new PublishSink(
                publishing(broker),
                new PublishRequest(
                        timeout,
                        create,
                        purpose,
                        force,
                        invocation.driverOptions(),
                        invocation.cancellation(),
                        invocation.notices()::warn),
                addressing);
    }

    /** The default request, for a command that has none of these options. */
    public static PublishRequest plainRequest(Invocation invocation) {
        return PublishRequest.plain(invocation.driverOptions(), invocation.cancellation(), invocation.notices()::warn);
    }

    public static Publishing publishing(Broker broker) {
        return broker.require(Publishing.class, "send messages");
    }

    /** Runs the pump to its end. A failure, or Ctrl-C, is reported with what had been done by then. */
    public void run(Invocation invocation, Pump pump, Source source, Supplier<String> account) {
        pump.showing(new Progress(invocation.notices(), true)).runToEnd(source, account);
    }

    public static Result result(String verb, PublishSink sink, String where, Broker broker) {
        long count = sink.done();
        boolean confirmed = broker.can(Broker.Ability.CONFIRM) && sink.confirmed();
        return Result.of(verb + " " + Words.messages(count) + where
                        + (confirmed ? "." : " (confirmed: false; this broker gives no confirmation)."))
                .with(verb.toLowerCase(Locale.ROOT), count)
                .with("confirmed", confirmed);
    }
}
