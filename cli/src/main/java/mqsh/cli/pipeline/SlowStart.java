package mqsh.cli.pipeline;

/**
 * How many messages may be held at once. It begins at one, and grows only after that many have been dealt with. It
 * stays within what the sink finishes in a moment, and within a bound on memory.
 */
final class SlowStart {
    private static final int GROWTH = 8;
    private static final int MAX_MESSAGES = 8_192;

    /** A listener shares the queue with other consumers, and prints all that it has fetched before it stops. */
    private static final int MAX_WHILE_LISTENING = 1_024;

    private static final long MAX_BYTES = 16 * 1024 * 1024;
    private static final double MAX_WORK_NANOS = 2e9;

    private final int most;
    private int window;
    private int settled;
    private long bytes;
    private long workNanos;

    SlowStart(int first, boolean listening) {
        this.window = first;
        this.most = listening ? MAX_WHILE_LISTENING : MAX_MESSAGES;
    }

    int window() {
        return window;
    }

    /** Time spent on messages, as opposed to waiting for them. */
    void worked(long nanos) {
        workNanos += nanos;
    }

    /** Counts a message that has been dealt with, and returns whether it is time to {@link #resize}. */
    boolean settle(int size) {
        bytes += size;
        return ++settled >= window || workNanos > 2 * MAX_WORK_NANOS;
    }

    void resize() {
        double byTime = settled * MAX_WORK_NANOS / Math.max(1, workNanos);
        double byMemory = (double) settled * MAX_BYTES / Math.max(1, bytes);
        long wanted = (long) Math.min(Math.min(most, (double) window * GROWTH), Math.min(byTime, byMemory));
        // A power of two, so that a steady run keeps one size.
        restartAt((int) Long.highestOneBit(Math.max(1, wanted)));
    }

    void restartAt(int size) {
        window = size;
        settled = 0;
        bytes = 0;
        workNanos = 0;
    }
}
