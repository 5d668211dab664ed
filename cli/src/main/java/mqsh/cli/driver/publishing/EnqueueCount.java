package mqsh.cli.driver.publishing;

import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/**
 * Checks that a queue received the messages that the broker confirmed, by comparing the queue's enqueue counter before
 * and after. That catches forwarding and filtering which no setting shows. Other senders can hide a loss from this
 * check, but cannot cause a false alarm.
 */
public final class EnqueueCount {
    /** A broker may count a moment after it has confirmed. */
    private static final Duration LAG = Duration.ofSeconds(3);

    private static final Duration POLL = Duration.ofMillis(5);

    /** A message with a shorter time to live may expire before its queue has counted it. */
    private static final long SHORT_LIFE_MILLIS = 60_000;

    /** The names that only STOMP and AMQP 1.0 have for a schedule. */
    private static final List<String> MORE_SCHEDULE_HEADERS =
            List.of("AMQ_SCHEDULED_TIME", "x-opt-delivery-time", "x-opt-delivery-delay");

    private final Destination queue;
    private final LongSupplier count;
    private long expected;

    /** Create it before sending the first message. */
    public EnqueueCount(Destination queue, LongSupplier count) {
        this.queue = queue;
        this.count = count;
        this.expected = count.getAsLong();
    }

    /** Whether the counter is sure to rise for this message at once: it is neither scheduled nor about to expire. */
    public static boolean shows(Message message) {
        MessageProperties properties = message.properties();
        FieldValue expiration = properties.get(Property.EXPIRATION);
        boolean lasts = expiration == null
                || (expiration.toString().matches("\\d{1,18}")
                        && Long.parseLong(expiration.toString()) > SHORT_LIFE_MILLIS);
        return lasts
                && Stream.concat(ScheduleHeaders.HEADERS.stream(), MORE_SCHEDULE_HEADERS.stream())
                        .allMatch(header -> properties.header(header) == null);
    }

    /** Fails unless the counter has risen by this many since the last call. Count only messages that it {@link #shows}. */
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
