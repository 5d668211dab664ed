package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.output.Progress;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Runs messages from a source to a sink until a limit is reached, and acknowledges each only when the sink has made it
 * safe. Whenever the source has nothing ready, the sink is flushed: batches form under load, and a lone message does
 * not wait. It may be run again on a new source, and goes on counting.
 */
public final class Pump {
    public enum Ending {
        COUNT_REACHED,
        EXHAUSTED,
        TIMED_OUT,
        CANCELLED
    }

    /** So short a gap is no reason to wait for a batch's confirms. */
    private static final Duration GAP = Duration.ofMillis(1);

    /** Messages closer together than this are a backlog that is still flowing. */
    private static final long FLOWING_NANOS = 500_000_000;

    private final Sink sink;
    private final Limits limits;
    private final Cancellation cancellation;
    private boolean acknowledging = true;
    private @Nullable Predicate<Delivery> filter;
    private @Nullable Pacer pacer;
    private @Nullable Progress progress;
    private long startNanos;
    private long lastPassedNanos;
    private long passed;
    private boolean sinkFailed;
    private boolean acknowledgementsInDoubt;

    public Pump(Sink sink, Limits limits, Cancellation cancellation) {
        this.sink = sink;
        this.limits = limits;
        this.cancellation = cancellation;
    }

    /** Messages that fail the filter are left where they are. Null passes all. */
    public Pump filtered(@Nullable Predicate<Delivery> by) {
        filter = by;
        return this;
    }

    public Pump paced(@Nullable Pacer by) {
        pacer = by;
        return this;
    }

    public Pump showing(Progress bar) {
        progress = bar;
        return this;
    }

    /** Whether messages are removed from the source, as they are by default. */
    public Pump taking(boolean takes) {
        acknowledging = takes;
        return this;
    }

    /** How many more messages are wanted. */
    public long remaining() {
        return limits.count() == ReadRequest.UNLIMITED ? ReadRequest.UNLIMITED : limits.count() - passed;
    }

    /** Why it would stop now whatever the source has, or null. */
    public @Nullable Ending interruption() {
        if (cancellation.isCancelled()) {
            return Ending.CANCELLED;
        }
        long now = System.nanoTime();
        boolean flowing = limits.finishesBacklog() && passed > 0 && now - lastPassedNanos < FLOWING_NANOS;
        return (now - startNanos >= limits.timeout().toNanos() && !flowing)
                        || now - lastPassedNanos >= limits.idle().toNanos()
                ? Ending.TIMED_OUT
                : null;
    }

    /** Closes the source. */
    @SuppressWarnings("try") // The resource is there only to be closed.
    public Ending run(Source source) {
        if (startNanos == 0) {
            startNanos = System.nanoTime();
            lastPassedNanos = startNanos;
        }
        try (Closing closing = () -> close(source)) {
            try {
                Ending ending = pump(source);
                flush(source);
                return ending;
            } catch (Failure failure) {
                // The outcome of what the sink was given must be known before the source's failure is reported.
                if (!sinkFailed) {
                    flush(source);
                }
                throw failure;
            } finally {
                acknowledge(source);
                if (progress != null) {
                    progress.close();
                }
            }
        }
    }

    /** Whether the source may still hold messages that the sink has made safe. */
    public boolean acknowledgementsInDoubt() {
        return acknowledgementsInDoubt;
    }

    private interface Closing extends AutoCloseable {
        @Override
        void close();
    }

    private void close(Source source) {
        try {
            source.close();
        } catch (Failure failure) {
            acknowledgementsInDoubt = acknowledging && sink.done() > 0;
            throw failure;
        }
    }

    private Ending pump(Source source) {
        Ending ending = null;
        Duration wait = GAP;
        while (passed < limits.count()) {
            Delivery delivery = source.next(wait);
            if (delivery == null) {
                flush(source);
                if (source.exhausted()) {
                    return requireNonNullElse(ending, Ending.EXHAUSTED);
                }
                if (wait.equals(Cancellation.SLICE)) {
                    sink.idle();
                }
            } else if (!offer(delivery, source)) {
                return Ending.CANCELLED;
            }
            wait = delivery == null ? Cancellation.SLICE : GAP;
            if (ending == null && passed < limits.count()) {
                ending = interruption();
                if (ending != null && !(source.stop() && sink.isQuick() && pacer == null)) {
                    return ending;
                }
            }
        }
        return Ending.COUNT_REACHED;
    }

    /** Returns false if cancelled while waiting for the message's turn. */
    private boolean offer(Delivery delivery, Source source) {
        if (filter != null && !filter.test(delivery)) {
            source.skip(delivery);
            return true;
        }
        if (pacer != null
                && !awaitTurn(new Deadline(startNanos + pacer.due(delivery).toNanos()), source)) {
            return false;
        }
        passed++;
        sinkFailed = true;
        sink.accept(delivery);
        sinkFailed = false;
        lastPassedNanos = System.nanoTime();
        acknowledge(source);
        if (progress != null) {
            progress.update(sink.done(), source);
        }
        return true;
    }

    private boolean awaitTurn(Deadline turn, Source source) {
        if (turn.passed()) {
            return true;
        }
        flush(source);
        return cancellation.sleep(turn.remaining());
    }

    private void flush(Source source) {
        sinkFailed = true;
        sink.flush();
        sinkFailed = false;
        acknowledge(source);
        source.flush();
    }

    private void acknowledge(Source source) {
        for (Delivery safe = sink.nextSafe(); safe != null; safe = sink.nextSafe()) {
            if (acknowledging) {
                source.acknowledge(safe);
            }
        }
    }
}
