package mqsh.cli.command.message.resend;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.command.message.send.SendOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.foreign.SavedMessages;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.input.DumpSource;
import mqsh.cli.pipeline.input.PipedApiAnswer;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Send the messages of a dump, with their bodies, properties and headers unchanged.",
        footer = {
            "mqsh replay orders.jsonl",
            "mqsh replay orders.jsonl orders-copy --create --rate 100",
            "mqsh replay recording.jsonl --original-route --original-timing"
        })
public final class ReplayCommand implements Action {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description =
                    "A file from dump, -o json, the management API, rabbitmqadmin or rabtap; - for standard input.")
    private String file;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DEST",
            description = "The queue to send them to (default: the one that each came from).")
    private @Nullable String destination;

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Option(names = "--original-route", description = "Send each message to its original exchange and routing key.")
    private boolean originalRoute;

    @Option(names = "--original-timing", description = "Keep the original pauses between the messages.")
    private boolean originalTiming;

    @Option(
            names = "--from-line",
            paramLabel = "N",
            description = "Start at this line, or at this message of another tool's file.")
    private long fromLine = 1;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    private @Nullable Long count;

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    @Mixin
    private ResendOptions resendOptions = new ResendOptions();

    @Override
    public boolean writes() {
        return !resendOptions.repairOptions().isDryRun();
    }

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND);
    }

    @Override
    public void run(Invocation invocation) {
        AtomicBoolean opened = new AtomicBoolean();
        try {
            replay(invocation, () -> {
                opened.set(true);
                return open(invocation);
            });
        } catch (CancelledException cancelled) {
            throw cancelled;
        } catch (Failure failure) {
            throw opened.get() || !file.equals("-")
                    ? failure
                    : failure.and(PipedApiAnswer.save(
                            invocation.console(), invocation.environment(), invocation.cancellation()));
        }
    }

    private void replay(Invocation invocation, Supplier<DumpSource> input) {
        Destination given = address.optional(destination).orElse(null);
        Pacer rate = resendOptions.sendOptions().pacer();
        if (given != null && originalRoute) {
            throw new UsageException("a destination and --original-route both say where to send. Give one of them");
        }
        if (rate != null && originalTiming) {
            throw new UsageException("--rate and --original-timing both say how fast to send. Give one of them");
        }
        long wanted = resendOptions.repairOptions().limit(count);
        RepairRun repairs = resendOptions.repairOptions().begin(invocation, readOptions.bodies(invocation));
        Predicate<Delivery> filter = repairs.following(readOptions.filter(invocation));
        PublishSink.Addressing addressing = resendOptions.addressing(
                invocation, repairs, delivery -> destinationOf(delivery, given), UnaryOperator.identity());
        Broker broker = invocation.broker();
        String where = given == null ? "" : " to " + given;
        try (PublishSink sink = resendOptions.sink(invocation, broker, readOptions.force(), addressing)) {
            if (given != null) {
                sink.expect(given, 0);
            }
            if (resendOptions.repairOptions().isDryRun()) {
                DryRun run = new DryRun(invocation, repairs, addressing, sink);
                DumpSource dump = input.get();
                try {
                    run.run(repairs.read(dump, true), filter, wanted);
                } catch (Failure failure) {
                    throw sink.refusedTag() == 0 ? failure : failure.at(dump.place(sink.refusedTag()));
                } finally {
                    saveUndelivered(invocation, dump);
                }
                run.report(Result.of("Would send " + Words.messages(sink.done()) + where + ".")
                        .with("sent", sink.done()));
                repairs.leftInSource().conclude(invocation.notices(), sink.done());
                return;
            }
            Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                    .filtered(filter)
                    .paced(originalTiming ? Pacer.originalTiming() : rate);
            send(invocation, pump, sink, repairs, input.get());
            invocation.out().result(repairs.counted(SendOptions.result("Sent", sink, where, broker)));
            repairs.leftInSource().conclude(invocation.notices(), sink.done());
        }
    }

    private DumpSource open(Invocation invocation) {
        return new DumpSource(
                file, fromLine, savedMessages(invocation), invocation.console(), invocation.environment());
    }

    private void send(Invocation invocation, Pump pump, PublishSink sink, RepairRun repairs, DumpSource dump) {
        try {
            resendOptions.run(invocation, pump, repairs.read(dump, false), repairs, () -> sink.account("Sent"));
        } catch (RuntimeException thrown) {
            String saved = dump.saveUndelivered();
            // The line number is for the original input. Used with the saved file, it would skip undelivered messages.
            String resume =
                    saved.isEmpty() ? "To resume:" : "Replay all of that file. To resume the original input instead:";
            Failure failure = Session.asFailure(thrown)
                    .and(saved)
                    .and(resume + " --from-line " + Math.max(fromLine, sink.tagSentInOrder() + 1));
            throw sink.refusedTag() == 0 ? failure : failure.at(dump.place(sink.refusedTag()));
        }
        saveUndelivered(invocation, dump);
    }

    private static void saveUndelivered(Invocation invocation, DumpSource dump) {
        String saved = dump.saveUndelivered();
        if (!saved.isEmpty()) {
            invocation.notices().warn(saved);
        }
    }

    private SavedMessages savedMessages(Invocation invocation) {
        Set<String> told = new HashSet<>();
        return new SavedMessages(
                loss -> {
                    if (told.add(loss)) {
                        invocation.notices().warn(loss);
                    }
                },
                readOptions.force());
    }

    private Destination destinationOf(Delivery delivery, @Nullable Destination given) {
        Message message = delivery.message();
        if (given != null) {
            return address.forResending(given, message);
        }
        if (originalRoute) {
            return new Destination.Exchange(message.exchange(), message.routingKey());
        }
        String queue = delivery.queue();
        if (queue == null) {
            throw new UsageException("the message came from no queue. Name a destination, or add --original-route");
        }
        return new Destination.Queue(queue);
    }
}
