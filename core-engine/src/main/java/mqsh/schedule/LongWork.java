package mqsh.schedule;

import static java.util.Objects.requireNonNull;

import java.util.TreeMap;

/**
 * Carries out {@link Steps}. A request's first few thousand steps run at once, however slow the machine, so only what is
 * really long outlasts its request. Whoever answers the request can wait for that.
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

    /** Take it before a request, for {@link #afterAllSince}. */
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

    /** For a stop. */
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
