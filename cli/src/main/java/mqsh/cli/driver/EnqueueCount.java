package mqsh.cli.driver;

import java.time.Duration;
import java.util.function.LongSupplier;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;

/**
 * Checks that a queue received the messages that the broker confirmed, by comparing the queue's enqueue counter before
 * and after. That catches forwarding and filtering which no setting shows. Other senders can hide a loss from this
 * check, but cannot cause a false alarm.
 */
public final class EnqueueCount {
    /** A broker may count a moment after it has confirmed. */
    private static final Duration LAG = Duration.ofSeconds(3);

    private static final Duration POLL = Duration.ofMillis(5);

    private final Destination queue;
    private final LongSupplier count;
    private long expected;

    /** Create it before sending the first message. */
    public EnqueueCount(Destination queue, LongSupplier count) {
        this.queue = queue;
        this.count = count;
        this.expected = count.getAsLong();
    }

    /**
     * Fails unless the counter has risen by this many since the last call. Leave out messages that may expire or are
     * scheduled.
     */
    public void requireRisen(long messages) {
        expected += messages;
        Deadline lag = Deadline.after(LAG);
        for (long arrived = count.getAsLong(); arrived < expected; arrived = count.getAsLong()) {
            if (lag.passed()) {
                throw new RefusedException(
                        "the broker confirmed " + Words.messages(expected - arrived) + " that " + queue
                                + " did not get: it forwards or drops them. Send the messages elsewhere, or add --force");
            }
            new Cancellation().sleepOrThrow(POLL);
        }
    }
}
