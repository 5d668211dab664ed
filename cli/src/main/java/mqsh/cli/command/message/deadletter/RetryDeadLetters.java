package mqsh.cli.command.message.deadletter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.resend.DryRun;
import mqsh.cli.command.message.resend.LeftInSource;
import mqsh.cli.command.message.resend.MoveSafety;
import mqsh.cli.command.message.resend.RepairRun;
import mqsh.cli.command.message.resend.ResendOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.framework.FailedMessage;
import mqsh.cli.framework.FailureOrigin;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retry",
        description = "Send each dead letter back to the queue where it failed.",
        footer = {
            "mqsh dead-letters retry orders.dlq --dry-run",
            "mqsh dead-letters retry orders.dlq --reason rejected --count 100",
            "mqsh dead-letters retry error --cause currency --transform '.json.currency = \"EUR\"'",
            "mqsh dead-letters retry orders.dlq --to orders-v2"
        })
final class RetryDeadLetters implements Action {
    @Mixin
    private DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Option(names = "--to", paramLabel = "DEST", description = "Send them to this queue instead of their origin.")
    private @Nullable Destination to;

    @Mixin
    private ResendOptions resendOptions = new ResendOptions();

    private final Map<String, Long> perDestination = new TreeMap<>();

    @Override
    public boolean writes() {
        return !resendOptions.repairOptions().isDryRun();
    }

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        long wanted = resendOptions.repairOptions().limit(deadLetters.count);
        boolean force = deadLetters.readOptions().force();
        RepairRun repairs = resendOptions
                .repairOptions()
                .begin(invocation, deadLetters.readOptions().bodies(invocation));
        DeadLetterOptions.Scan scan = deadLetters.scan(invocation);
        Broker broker = invocation.broker();
        if (to != null && broker.canonical(to).equals(broker.canonical(deadLetters.queue))) {
            throw new RefusedException(to + " is both the source and the destination. Name another with --to");
        }
        Predicate<Delivery> filter = scan.and(delivery -> admit(delivery, scan, repairs));
        PublishSink.Addressing addressing = resendOptions.addressing(
                invocation, repairs, delivery -> destination(scan.letter()), scan.letters::forRetry);
        MoveSafety.require(broker, broker, requireNonNullElse(to, deadLetters.queue), force);
        long count;
        try (PublishSink sink = resendOptions.sink(invocation, broker, force, addressing)) {
            if (to != null) {
                sink.expect(to, 0);
            }
            if (resendOptions.repairOptions().isDryRun()) {
                MoveSafety.requireRemovable(broker, deadLetters.queue);
                DryRun run = new DryRun(invocation, repairs, addressing, sink);
                ReadRequest browse = deadLetters.request(invocation, ReadRequest.Mode.BROWSE_MATCHING, wanted);
                count = run.run(repairs.read(broker, browse.preserving(true)), filter, wanted);
                run.report(result("Would retry ", count, repairs.leftInSource()));
            } else {
                count = retry(invocation, sink, repairs, filter, wanted);
                invocation.out().result(result("Retried ", count, repairs.leftInSource()));
            }
        }
        scan.warnOfUnseen(invocation.notices());
        scan.checkOrigin(invocation.notices());
        repairs.leftInSource().conclude(invocation.notices(), count);
    }

    /** Whether the dead letter has a destination, and can be changed as asked. */
    private boolean admit(Delivery delivery, DeadLetterOptions.Scan scan, RepairRun repairs) {
        FailedMessage letter = scan.letter();
        String origin = letter.origin().queue();
        if (letter.damage() != null) {
            return repairs.leftInSource().leave(delivery, LeftInSource.Kind.DAMAGED, letter.damage());
        }
        if (to == null) {
            if (origin == null || origin.equals(deadLetters.queue.name())) {
                String doubt = (origin == null ? letter.origin() : FailureOrigin.UNRECORDED).doubt();
                return repairs.leftInSource().leave(delivery, LeftInSource.Kind.NO_ORIGIN, doubt);
            }
            if (!resendOptions.sendOptions().creates() && scan.queues.isMissing(origin)) {
                return repairs.leftInSource()
                        .leave(
                                delivery,
                                LeftInSource.Kind.NO_QUEUE,
                                "whose origin queue '" + origin + "' does not exist");
            }
        }
        if (!repairs.prepare(scan.failed(delivery))) {
            return false;
        }
        perDestination.merge(destination(letter).name(), 1L, Long::sum);
        return true;
    }

    private Destination destination(FailedMessage letter) {
        return to == null ? new Destination.Queue(requireNonNull(letter.origin().queue())) : to;
    }

    private long retry(
            Invocation invocation, PublishSink sink, RepairRun repairs, Predicate<Delivery> filter, long wanted) {
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                .filtered(filter)
                .paced(resendOptions.sendOptions().pacer());
        ReadRequest.Mode mode = deadLetters.selects() ? ReadRequest.Mode.TAKE_MATCHING : ReadRequest.Mode.TAKE_MOST;
        Source source = repairs.read(invocation.broker(), deadLetters.request(invocation, mode, wanted));
        resendOptions.run(
                invocation,
                pump,
                Sources.requireRemoving(source, deadLetters.queue, "Use copy"),
                repairs,
                () -> sink.account("Retried") + ". No others were removed from " + deadLetters.queue);
        return sink.done();
    }

    private Result result(String verb, long count, LeftInSource leftInSource) {
        String where = perDestination.entrySet().stream()
                .map(entry -> entry.getValue() + " to '" + entry.getKey() + "'")
                .collect(Collectors.joining(", "));
        return Result.of(verb + Words.messages(count) + (where.isEmpty() ? "" : ": " + where) + ".")
                .with("retried", count)
                .with("dry_run", resendOptions.repairOptions().isDryRun())
                .with("queues", perDestination)
                .with("without_origin", leftInSource.count(LeftInSource.Kind.NO_ORIGIN))
                .with("left", leftInSource.count());
    }
}
