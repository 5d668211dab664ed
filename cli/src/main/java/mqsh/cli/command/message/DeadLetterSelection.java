package mqsh.cli.command.message;

import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.output.Notices;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which dead letters a command means. */
final class DeadLetterSelection {
    @Parameters(paramLabel = "QUEUE", description = "The dead-letter queue.")
    Destination queue;

    @Option(
            names = "--reason",
            paramLabel = "REASON",
            description = "Only those that first died so: rejected, expired, maxlen or delivery_limit.")
    private @Nullable String reason;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "At most this many.")
    private @Nullable Long count;

    @Mixin
    Selection selection = new Selection();

    private final Set<String> reasonsSeen = new TreeSet<>();

    static DeadLettering capability(Invocation invocation) {
        return invocation.require(DeadLettering.class, "tell where a dead letter came from. Use peek and move");
    }

    /** Pumps the dead letters that the options select and that also pass {@code further}. */
    Pump pump(Invocation invocation, Sink sink, Predicate<Delivery> further) {
        DeadLettering deaths = capability(invocation);
        Predicate<Delivery> where =
                Objects.<Predicate<Delivery>>requireNonNullElse(selection.filter(invocation), delivery -> true);
        Predicate<Delivery> forReason = delivery -> {
            String actual = deaths.deathOf(delivery.message())
                    .map(DeadLettering.Death::reason)
                    .orElse("unknown");
            reasonsSeen.add(actual);
            return reason == null || reason.equalsIgnoreCase(actual);
        };
        return new Pump(sink, Limits.count(limit()), invocation.cancellation())
                .filtered(forReason.and(where).and(further));
    }

    Source read(Invocation invocation, boolean takes) {
        boolean selects = reason != null || selection.isFiltered();
        ReadRequest.Mode mode = takes && !selects ? ReadRequest.Mode.TAKE_MOST : ReadRequest.Mode.of(takes, true);
        return Selection.read(
                invocation.broker(), selection.request(invocation, queue, mode, ReadRequest.Span.BACKLOG, limit()));
    }

    /** A mistyped reason would otherwise look like a queue with nothing to do. */
    void warnOfUnseenReason(Notices notices) {
        if (reason != null && !reasonsSeen.isEmpty() && reasonsSeen.stream().noneMatch(reason::equalsIgnoreCase)) {
            notices.warn("no message has the reason '" + reason + "'. They have: " + String.join(", ", reasonsSeen));
        }
    }

    private long limit() {
        return Selection.count(count, ReadRequest.UNLIMITED);
    }
}
