package mqsh.cli.driver.publishing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a publisher has sent and whose outcome it has yet to collect, numbered from 1. Any thread settles
 * them, in any order; the publisher's thread adds them and collects them in the order they were sent.
 *
 * @param <T> what the publisher remembers of each message
 */
public final class ConfirmWindow<T> {
    /** Why {@link #await} returned. */
    public enum Wait {
        DONE,
        /** No more will be settled: see {@link #end}. */
        ENDED,
        TIMED_OUT
    }

    /** Takes the outcomes, on the publisher's thread. */
    public interface Collector<T> {
        void settled(T sent, boolean accepted);
    }

    private static final long MAX_BYTES = 16 * 1024 * 1024;

    private static final class Slot<T> {
        final T sent;
        final int bytes;
        boolean settled;
        boolean accepted;

        Slot(T sent, int bytes) {
            this.sent = sent;
            this.bytes = bytes;
        }
    }

    /** Indexed by number, modulo its size. */
    private final List<@Nullable Slot<T>> ring;

    private long oldest = 1;
    private long next = 1;
    private long settledBelow = 1;
    private long bytes;
    private boolean ended;

    public ConfirmWindow(int maxMessages) {
        this.ring = new ArrayList<>(Collections.nCopies(maxMessages, null));
    }

    public synchronized int outstanding() {
        return (int) (next - oldest);
    }

    public synchronized boolean isFull() {
        return outstanding() == ring.size() || bytes > MAX_BYTES;
    }

    /** Call it before sending, and never when full. Returns the message's number. */
    public synchronized long add(T sent, int size) {
        ring.set(index(next), new Slot<>(sent, size));
        bytes += size;
        return next++;
    }

    /** Undoes the last {@link #add}, for a message that was not written. */
    public synchronized void removeLast() {
        remove(--next);
    }

    /** Records the broker's verdict. A second verdict for a message, or one for an unknown number, is ignored. */
    public synchronized void settle(long number, boolean andEarlier, boolean accepted) {
        for (long at = Math.max(oldest, andEarlier ? settledBelow : number); at <= number && at < next; at++) {
            Slot<T> slot = slot(at);
            if (!slot.settled) {
                slot.settled = true;
                slot.accepted = accepted;
            }
        }
        settledBelow = andEarlier ? Math.max(settledBelow, Math.min(next, number + 1)) : settledBelow;
        notifyAll();
    }

    /** The first unsettled message after that number which matches the predicate. */
    public synchronized @Nullable T findUnsettled(long after, Predicate<T> fits) {
        for (long at = Math.max(oldest, after + 1); at < next; at++) {
            Slot<T> slot = slot(at);
            if (!slot.settled && fits.test(slot.sent)) {
                return slot.sent;
            }
        }
        return null;
    }

    /** The connection is gone, so what is unsettled stays in doubt. */
    public synchronized void end() {
        ended = true;
        notifyAll();
    }

    /** Passes the oldest settled messages to the collector, without waiting. Returns whether there were any. */
    public boolean collect(Collector<T> collector) {
        boolean any = false;
        for (Slot<T> slot = takeSettled(); slot != null; slot = takeSettled()) {
            any = true;
            collector.settled(slot.sent, slot.accepted);
        }
        return any;
    }

    /** Collects outcomes until {@code done} is true. Each new outcome restarts the time-out. */
    public Wait await(BooleanSupplier done, Collector<T> collector, PublishRequest request) {
        ConfirmDeadline deadline = new ConfirmDeadline(request);
        while (true) {
            boolean wasEnded = hasEnded();
            if (collect(collector)) {
                deadline.renew();
            }
            if (done.getAsBoolean()) {
                return Wait.DONE;
            }
            if (wasEnded) {
                return Wait.ENDED;
            }
            if (deadline.passed()) {
                ResponseTimeout.expired(request.confirmTimeout());
                return Wait.TIMED_OUT;
            }
            try {
                awaitOutcome();
            } catch (InterruptedException e) {
                request.cancellation().cancel();
            }
        }
    }

    private synchronized void awaitOutcome() throws InterruptedException {
        Deadline slice = Deadline.after(Cancellation.SLICE);
        while (!oldestIsSettled() && !ended && !slice.passed()) {
            TimeUnit.NANOSECONDS.timedWait(this, slice.remaining().toNanos());
        }
    }

    private synchronized boolean hasEnded() {
        return ended;
    }

    private synchronized @Nullable Slot<T> takeSettled() {
        return oldestIsSettled() ? remove(oldest++) : null;
    }

    private boolean oldestIsSettled() {
        return oldest < next && slot(oldest).settled;
    }

    private Slot<T> remove(long number) {
        Slot<T> slot = slot(number);
        ring.set(index(number), null);
        bytes -= slot.bytes;
        return slot;
    }

    private Slot<T> slot(long number) {
        return requireNonNull(ring.get(index(number)));
    }

    private int index(long number) {
        return (int) (number % ring.size());
    }
}
