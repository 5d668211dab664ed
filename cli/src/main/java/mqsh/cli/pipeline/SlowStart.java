package mqsh.cli.pipeline;

/**
 * Decides how many unacknowledged messages mqsh may hold. The window starts small, and grows only after a whole window
 * has been handled, so a run that fails at once costs few delivery attempts. It never exceeds about two seconds of the
 * sink's work, or a bound on memory.
 */
final class SlowStart {
    private static final int GROWTH = 8;
    private static final int MAX_MESSAGES = 8_192;

    /** A listener shares the queue with other consumers, and prints all that it has fetched before it stops. */
    private static final int MAX_WHILE_LISTENING = 1_024;

    private static final long MAX_BYTES = 16 * 1024 * 1024;
    private static final double MAX_WORK_NANOS = 2e9;

    /** A browse may prefetch this fraction of the messages that it holds anyway, which adds little to what a kill costs. */
    private static final int SKIPPED_DIVISOR = 8;

    private final int most;
    private int window;
    private int settled;
    private int skipped;
    private long bytes;
    private long workNanos;

    SlowStart(int first, boolean listening) {
        this.window = first;
        this.most = listening ? MAX_WHILE_LISTENING : MAX_MESSAGES;
    }

    int window() {
        return Math.max(window, Integer.highestOneBit(skipped / SKIPPED_DIVISOR));
    }

    /** Counts a message that was skipped and is still held, on a queue whose delivery limit is too low for {@link #resize}. */
    void countSkipped() {
        skipped++;
    }

    void forgetSkipped() {
        skipped = 0;
    }

    /** Adds time that was spent on handling messages, not on waiting for them. */
    void worked(long nanos) {
        workNanos += nanos;
    }

    /** Counts a message that was acknowledged or skipped, and returns whether it is time to {@link #resize}. */
    boolean settle(int size) {
        bytes += size;
        return ++settled >= window || workNanos > 2 * MAX_WORK_NANOS;
    }

    void resize() {
        double byTime = settled * MAX_WORK_NANOS / Math.max(1, workNanos);
        double byMemory = (double) settled * MAX_BYTES / Math.max(1, bytes);
        long wanted = (long) Math.min(Math.min(most, (double) window * GROWTH), Math.min(byTime, byMemory));
        // The size is a power of two, so that small changes in speed do not change the prefetch.
        restartAt((int) Long.highestOneBit(Math.max(1, wanted)));
    }

    void restartAt(int size) {
        window = size;
        settled = 0;
        bytes = 0;
        workNanos = 0;
    }
}
