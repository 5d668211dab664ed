package mqsh.cli.command.message;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.output.Result;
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
        description = "Send dead letters back to the queue where each first died, and to no other.",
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
    private long homeless;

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
        if (to != null
                && invocation.broker().canonical(to).equals(invocation.broker().canonical(deadLetters.queue))) {
            throw Failure.refused(to + " is both the source and the destination. Name another with --to");
        }
        DeadLettering deaths = DeadLetterSelection.capability(invocation);
        Function<Delivery, Optional<Destination>> home = delivery -> Optional.ofNullable(to)
                .or(() -> deaths.deathOf(delivery.message()).map(death -> new Destination.Queue(death.queue())))
                .filter(destination -> !destination.equals(deadLetters.queue));
        Predicate<Delivery> hasHome = delivery -> {
            Optional<Destination> found = home.apply(delivery);
            found.ifPresentOrElse(
                    destination -> perDestination.merge(destination.name(), 1L, Long::sum), () -> homeless++);
            return found.isPresent();
        };
        long count = dryRun ? rehearse(invocation, hasHome) : retry(invocation, deaths, hasHome, home);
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
                        .with("without_origin", homeless));
        deadLetters.warnOfUnseenReason(invocation.notices());
        if (homeless > 0) {
            invocation
                    .notices()
                    .warn("left " + Words.messages(homeless)
                            + " with no other queue as origin. To send them somewhere, add --to DEST");
        }
    }

    private long rehearse(Invocation invocation, Predicate<Delivery> hasHome) {
        Sink sink = Sink.of(delivery -> {});
        Printing.run(
                deadLetters.pump(invocation, sink, hasHome).taking(false),
                deadLetters.read(invocation, false),
                sink,
                "Counted");
        return sink.done();
    }

    private long retry(
            Invocation invocation,
            DeadLettering deaths,
            Predicate<Delivery> hasHome,
            Function<Delivery, Optional<Destination>> home) {
        Broker broker = invocation.broker();
        boolean force = deadLetters.selection.force();
        Resending.requireSafeMove(broker, broker, requireNonNullElse(to, deadLetters.queue), force);
        try (PublishSink sink = resending.sink(
                invocation, broker, force, delivery -> home.apply(delivery).orElseThrow(), deaths::forRetry)) {
            if (to != null) {
                sink.expect(to, 0);
            }
            Pump pump = deadLetters.pump(invocation, sink, hasHome).paced(resending.sending.pacer());
            resending.sending.run(
                    invocation,
                    pump,
                    Selection.removing(deadLetters.read(invocation, true), deadLetters.queue, "Use copy"),
                    () -> sink.account("Retried") + ". No others were removed from " + deadLetters.queue);
            return sink.done();
        }
    }
}
