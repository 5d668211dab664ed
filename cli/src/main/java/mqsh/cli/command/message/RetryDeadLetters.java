package mqsh.cli.command.message;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.framework.FailedMessage;
import mqsh.cli.framework.FailureOrigin;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retry",
        description = "Send dead letters back to the queue where each failed, and to no other.",
        footer = {
            "mqsh dead-letters retry orders.dlq --dry-run",
            "mqsh dead-letters retry orders.dlq --reason rejected --count 100",
            "mqsh dead-letters retry orders.dlq --to orders-v2"
        })
final class RetryDeadLetters implements Action {
    @Mixin
    private DeadLetterSelection deadLetters = new DeadLetterSelection();

    @Option(names = "--to", paramLabel = "DEST", description = "Send them here instead.")
    private @Nullable Destination to;

    @Option(names = "--dry-run", description = "Say what would go where, and change nothing.")
    private boolean dryRun;

    @Mixin
    private Resending resending = new Resending();

    private final Map<String, Long> perDestination = new TreeMap<>();
    private final Unsent unsent = new Unsent();

    @Override
    public boolean writes() {
        return !dryRun;
    }

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        long wanted = Selection.count(deadLetters.count, ReadRequest.UNLIMITED);
        DeadLetterSelection.Scan scan = deadLetters.scan(invocation);
        Broker broker = invocation.broker();
        if (to != null && broker.canonical(to).equals(broker.canonical(deadLetters.queue))) {
            throw Failure.refused(to + " is both the source and the destination. Name another with --to");
        }
        Predicate<Delivery> filter = scan.and(delivery -> canGo(delivery, scan));
        long count = dryRun ? rehearse(invocation, filter, wanted) : retry(invocation, scan, filter, wanted);
        String where = perDestination.entrySet().stream()
                .map(entry -> entry.getValue() + " to '" + entry.getKey() + "'")
                .collect(Collectors.joining(", "));
        invocation
                .out()
                .result(Result.of((dryRun ? "Would retry " : "Retried ") + Words.messages(count)
                                + (where.isEmpty() ? "" : ": " + where) + ".")
                        .with("retried", count)
                        .with("dry_run", dryRun)
                        .with("queues", perDestination)
                        .with("without_origin", unsent.count(Unsent.Kind.NO_ORIGIN))
                        .with("left", unsent.count()));
        scan.warnOfUnseen(invocation.notices());
        unsent.conclude(invocation.notices(), count);
    }

    private boolean canGo(Delivery delivery, DeadLetterSelection.Scan scan) {
        FailedMessage letter = scan.letter();
        String origin = letter.origin().queue();
        if (letter.damage() != null) {
            return unsent.leave(delivery, Unsent.Kind.DAMAGED, letter.damage());
        }
        if (to == null) {
            if (origin == null || origin.equals(deadLetters.queue.name())) {
                return unsent.leave(
                        delivery,
                        Unsent.Kind.NO_ORIGIN,
                        (origin == null ? letter.origin() : FailureOrigin.UNRECORDED).doubt());
            }
            if (!resending.sending.creates() && scan.queues.isMissing(origin)) {
                return unsent.leave(delivery, Unsent.Kind.NO_QUEUE, "from '" + origin + "', which is no queue here");
            }
        }
        perDestination.merge(destination(letter).name(), 1L, Long::sum);
        return true;
    }

    private Destination destination(FailedMessage letter) {
        return to == null ? new Destination.Queue(requireNonNull(letter.origin().queue())) : to;
    }

    private long rehearse(Invocation invocation, Predicate<Delivery> filter, long wanted) {
        Sink sink = Sink.of(delivery -> {});
        Printing.run(
                new Pump(sink, Limits.count(wanted), invocation.cancellation())
                        .filtered(filter)
                        .taking(false),
                Selection.read(
                        invocation.broker(), deadLetters.request(invocation, ReadRequest.Mode.BROWSE_MATCHING, wanted)),
                sink,
                "Counted");
        return sink.done();
    }

    private long retry(Invocation invocation, DeadLetterSelection.Scan scan, Predicate<Delivery> filter, long wanted) {
        Broker broker = invocation.broker();
        boolean force = deadLetters.selection.force();
        Resending.requireSafeMove(broker, broker, requireNonNullElse(to, deadLetters.queue), force);
        try (PublishSink sink = resending.sink(
                invocation,
                broker,
                force,
                delivery -> destination(scan.letter()),
                message -> scan.letters.forRetry(scan.letter().message()))) {
            if (to != null) {
                sink.expect(to, 0);
            }
            Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                    .filtered(filter)
                    .paced(resending.sending.pacer());
            Source source = deadLetters.selects()
                    ? Selection.read(broker, deadLetters.request(invocation, ReadRequest.Mode.TAKE_MATCHING, wanted))
                    : unsent.read(broker, deadLetters.request(invocation, ReadRequest.Mode.TAKE_MOST, wanted));
            resending.sending.run(
                    invocation,
                    pump,
                    Selection.removing(source, deadLetters.queue, "Use copy"),
                    () -> sink.account("Retried") + ". No others were removed from " + deadLetters.queue
                            + unsent.account());
            return sink.done();
        }
    }
}
