package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Supplier;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Ends a source once its time is up and everything that was waiting has been read. Silence alone is never taken for
 * the end: the broker is asked what still waits. This class keeps the time and drains the source, and its subclasses
 * decide when a queue or a topic has ended.
 */
public abstract sealed class ScanToEnd extends ForwardingSource permits QueueScan, TopicScan {
    /** How long the broker may keep messages back before mqsh gives up on them. */
    static final Duration STALL = Duration.ofSeconds(10);

    private static final long NOT_SILENT = Long.MIN_VALUE;

    private final Supplier<@Nullable Duration> time;
    private @Nullable Deadline deadline;
    private long silentSinceNanos = System.nanoTime();
    private boolean unproven;
    private boolean stopped;
    private boolean draining;

    ScanToEnd(Source source, Supplier<@Nullable Duration> time) {
        super(source);
        this.time = time;
    }

    /** For a source that ends after as many messages as were waiting when it began, unless other consumers take some. */
    public static ScanToEnd ofBacklog(Source source, ReadRequest request) {
        return new QueueScan(source, request.from(), () -> Duration.ZERO, request.notices());
    }

    /** For a source that waits for messages. {@code time} says how long, and gives null until that is known. */
    public static ScanToEnd after(Supplier<@Nullable Duration> time, Source source, Destination from, Broker broker) {
        return broker.holdsMessages(from) ? new QueueScan(source, from, time, null) : new TopicScan(source, time);
    }

    /** A backlog ends by itself as long as its messages keep arriving. */
    boolean isBacklog() {
        return false;
    }

    /** Called when the time is up and a message has just arrived. */
    abstract void onLateMessage(Duration overtime);

    /** Called when the time is up and no message has arrived for {@code silence}. */
    abstract void onLateSilence(Duration silence);

    /** Called when the time is up and the source has no message ready, however short the wait was. */
    void onCaughtUp() {}

    /** Whether it ended without evidence from the broker, so that messages may still wait. */
    public final boolean isUnproven() {
        return unproven;
    }

    final void markUnproven() {
        unproven = true;
    }

    @Override
    public final @Nullable Delivery next(Duration wait) {
        if (stopped && !draining) {
            return null;
        }
        Delivery delivery = source.next(wait);
        long now = System.nanoTime();
        if (delivery != null) {
            silentSinceNanos = now;
            if (!stopped && !isBacklog() && isOverdue()) {
                onLateMessage(Duration.ofNanos(now - requireNonNull(deadline).atNanos()));
            }
            return delivery;
        }
        if (deadline != null && deadline.passed()) {
            onCaughtUp();
        }
        if (wait.compareTo(Cancellation.SLICE) < 0) {
            // The pump flushes its sink next. The time that takes must not count as the broker's silence.
            silentSinceNanos = NOT_SILENT;
        } else if (!stopped && !source.exhausted()) {
            silentSinceNanos = silentSinceNanos == NOT_SILENT ? now - wait.toNanos() : silentSinceNanos;
            if (isOverdue()) {
                onLateSilence(Duration.ofNanos(now - silentSinceNanos));
            }
        }
        return null;
    }

    private boolean isOverdue() {
        if (deadline == null) {
            Duration known = time.get();
            deadline = known == null ? null : Deadline.after(known);
            // A child command that has just ended may have sent a message last, so the source is read once more.
            return false;
        }
        return deadline.passed();
    }

    @Override
    public final boolean stop() {
        if (!stopped) {
            stopped = true;
            draining = source.stop();
        }
        return draining;
    }

    @Override
    public final boolean exhausted() {
        return (stopped && !draining) || source.exhausted();
    }
}
