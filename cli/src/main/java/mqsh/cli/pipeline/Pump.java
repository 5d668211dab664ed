package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.output.Progress;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Passes messages from a source to a sink until a limit is reached, and acknowledges each only when the sink has made
 * it safe. The sink is flushed whenever the source has nothing ready, so batches form under load and a lone message
 * does not wait. After a reconnection the pump can run again on a new source, and goes on counting.
 */
public final class Pump {
    public enum Ending {
        COUNT_REACHED,
        EXHAUSTED,
        TIMED_OUT,
        CANCELLED
    }

    /** The pump waits this long for another message before it flushes the sink. */
    private static final Duration GAP = Duration.ofMillis(1);

    /** Messages closer together than this are a backlog that is still flowing. */
    private static final long FLOWING_NANOS = 500_000_000;

    /** The sink is flushed at least this often, so that acknowledgements keep up with a steady flow. */
    private static final long FLUSH_INTERVAL_NANOS = 500_000_000;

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
    private long flushedNanos;
    private long doneBeforeRun;
    private long removalsInDoubt;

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

    /** The reason to stop now, whether or not the source has more messages; null if there is none. */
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

    /** Runs until a limit or the source's end, and closes the source. */
    @SuppressWarnings("try") // The resource is there only to be closed.
    public Ending run(Source source) {
        if (startNanos == 0) {
            startNanos = System.nanoTime();
            lastPassedNanos = startNanos;
        }
        flushedNanos = System.nanoTime();
        doneBeforeRun = sink.done();
        sink.begin(acknowledging && source.removes(), () -> acknowledgeWhileWaiting(source));
        try (Closing closing = () -> close(source)) {
            try {
                Ending ending = pump(source);
                settle(sink::finish, source);
                return ending;
            } catch (Failure failure) {
                // The messages that are already in the sink are finished first, so that the error can count them.
                if (!sinkFailed) {
                    settle(sink::finish, source);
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

    /**
     * As {@link #run}, but Ctrl-C is a failure too, and every failure says what had been done.
     *
     * @param account a sentence that counts the messages that were handled, or an empty one
     */
    public Ending runToEnd(Source source, Supplier<String> account) {
        try {
            Ending ending = run(source);
            if (ending == Ending.CANCELLED) {
                throw new CancelledException();
            }
            return ending;
        } catch (Failure failure) {
            throw withDoubts(failure.and(account.get()));
        }
    }

    /** The same, with an account such as "Took 3 messages" for the verb {@code Took}. */
    public Ending runToEnd(Source source, String verb) {
        return runToEnd(source, () -> account(verb));
    }

    /** Adds what had been done, and what is in doubt, to a failure of {@link #run}. */
    public Failure withAccount(Failure failure, String verb) {
        return withDoubts(failure.and(account(verb)));
    }

    private String account(String verb) {
        return sink.done() == 0 ? "" : verb + " " + Words.messages(sink.done());
    }

    /** If acknowledgements may not have reached the broker, the failure says so, and a lost connection becomes "in doubt". */
    private Failure withDoubts(Failure failure) {
        if (removalsInDoubt == 0) {
            return failure;
        }
        Failure told = failure.withMessage()
                .and("Of the " + sink.done() + ", " + (sink.done() - removalsInDoubt) + " are surely gone; the other "
                        + removalsInDoubt + " may still be in the source, so a retry may duplicate them");
        return told instanceof UnreachableException ? new InDoubtException(told.getMessage(), told.getCause()) : told;
    }

    private interface Closing extends AutoCloseable {
        @Override
        void close();
    }

    private void close(Source source) {
        try {
            source.close();
        } catch (Failure failure) {
            removalsInDoubt += acknowledging && source.removes()
                    ? Math.max(0, sink.done() - doneBeforeRun - source.confirmedRemovals())
                    : 0;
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
            } else if (!offerIfReadable(delivery, source)) {
                return Ending.CANCELLED;
            } else if (System.nanoTime() - flushedNanos >= FLUSH_INTERVAL_NANOS) {
                flush(source);
            }
            wait = delivery == null ? Cancellation.SLICE : GAP;
            if (ending == null && passed < limits.count()) {
                ending = interruption();
                if (ending != null && !(acknowledging && sink.isQuick() && pacer == null && source.stop())) {
                    return ending;
                }
            }
        }
        return Ending.COUNT_REACHED;
    }

    private boolean offerIfReadable(Delivery delivery, Source source) {
        try {
            return offer(delivery, source);
        } catch (InvalidValueException e) {
            sinkFailed = false;
            Message message = delivery.message();
            String id = message.properties().text(Property.MESSAGE_ID);
            throw new UnsupportedException(
                    "the message " + (id == null ? "" : "'" + id + "' ") + "with routing key '" + message.routingKey()
                            + "' and " + Words.count(message.body().length, "byte")
                            + " of body was left, because its headers cannot be read: "
                            + e.getMessage() + ". To set it aside unread, use move");
        }
    }

    /** Returns false if cancelled while waiting for the message's turn. */
    private boolean offer(Delivery delivery, Source source) {
        if (filter != null && !filter.test(delivery)) {
            source.skip(delivery);
            return true;
        }
        source.requireWhole(delivery);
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
        long before = sink.done();
        settle(sink::flush, source);
        flushedNanos = System.nanoTime();
        // The time spent on a slow sink does not count towards the idle limit.
        lastPassedNanos = sink.done() > before ? flushedNanos : lastPassedNanos;
    }

    private void settle(Runnable makeSafe, Source source) {
        sinkFailed = true;
        makeSafe.run();
        sinkFailed = false;
        acknowledge(source);
        source.flush();
    }

    /**
     * Runs while the sink is blocked. It acknowledges what is safe so far, and lets the source end the run by throwing.
     */
    private void acknowledgeWhileWaiting(Source source) {
        try {
            acknowledge(source);
            source.flush();
        } catch (UnreachableException lost) {
            // The next read reports the lost connection. Throwing here would break off a message that is half written.
        }
    }

    private void acknowledge(Source source) {
        for (Delivery safe = sink.nextSafe(); safe != null; safe = sink.nextSafe()) {
            if (acknowledging) {
                source.acknowledge(safe);
            } else {
                source.skip(safe);
            }
        }
    }
}
