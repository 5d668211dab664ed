package mqsh.schedule;

import static java.util.Objects.requireNonNull;

import java.util.TreeMap;

/**
 * Runs {@link Steps} without holding up other clients. A request's first 8,192 units of work run at once, however slow
 * the machine, and the rest in later turns. The answer to the request can wait for the rest with
 * {@link #afterAllSince}.
 */
public final class LongWork {
    private static final int UNITS_AT_ONCE = 8192;

    private final Scheduler scheduler;
    private final TreeMap<Long, Steps> unfinished = new TreeMap<>();
    private long begun;
    private long spentAtOnce;

    LongWork(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void begin(Steps steps) {
        while (!steps.isDone() && spentAtOnce < UNITS_AT_ONCE) {
            long before = scheduler.spent();
            scheduler.spend(1);
            steps.advance();
            spentAtOnce += scheduler.spent() - before;
        }
        if (!steps.isDone()) {
            long number = ++begun;
            unfinished.put(number, steps);
            scheduler.soon(() -> proceed(number, steps));
        }
    }

    /** Call it before handling a request, and pass the result to {@link #afterAllSince}. */
    public long mark() {
        return begun;
    }

    public boolean isAnyLeftSince(long mark) {
        return unfinished.higherKey(mark) != null;
    }

    /** Runs the action once all that was begun between the mark and now is finished; at once if it is. */
    public void afterAllSince(long mark, Runnable action) {
        awaitBetween(mark, begun, action);
    }

    /** Runs all unfinished work to its end now, as when the broker stops. */
    public void finishAll() {
        while (!unfinished.isEmpty()) {
            unfinished.pollFirstEntry().getValue().finish();
        }
    }

    void renewAllowance() {
        spentAtOnce = 0;
    }

    private void awaitBetween(long mark, long last, Runnable action) {
        Long first = unfinished.higherKey(mark);
        if (first == null || first > last) {
            action.run();
        } else {
            requireNonNull(unfinished.get(first)).once(() -> awaitBetween(first, last, action));
        }
    }

    private void proceed(long number, Steps steps) {
        try {
            while (!steps.isDone() && !scheduler.mustYield()) {
                scheduler.spend(1);
                steps.advance();
            }
        } finally {
            if (steps.isDone()) {
                unfinished.remove(number);
            } else {
                scheduler.soon(() -> proceed(number, steps));
            }
        }
    }
}
