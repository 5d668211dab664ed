package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Durations;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Spaces messages out in time. The schedule is absolute, so a late message does not delay the rest. */
public interface Pacer {
    /** How long after the start this message is due. Called once for each message, in order. */
    Duration due(Delivery delivery);

    static Pacer rate(double perSecond) {
        if (!(perSecond > 0)) {
            throw new UsageException("--rate must be more than 0");
        }
        AtomicLong count = new AtomicLong();
        return delivery -> Duration.ofNanos((long) (count.getAndIncrement() * 1e9 / perSecond));
    }

    /**
     * Keeps the original gaps, by the time of recording, or else by the time that the sender or RabbitMQ's timestamp
     * plugin set.
     */
    static Pacer originalTiming() {
        AtomicLong first = new AtomicLong();
        return delivery -> {
            long millis = timeOf(delivery);
            first.compareAndSet(0, millis);
            return Duration.ofMillis(Math.max(0, Math.min(millis - first.get(), Durations.FOREVER.toMillis())));
        };
    }

    private static long timeOf(Delivery delivery) {
        MessageProperties properties = delivery.message().properties();
        if (delivery.receivedMillis() != 0) {
            return delivery.receivedMillis();
        }
        if (properties.header("timestamp_in_ms") instanceof FieldValue.Integral millis) {
            return millis.value();
        }
        if (properties.get(Property.TIMESTAMP) instanceof FieldValue.Timestamp time) {
            return time.epochSeconds() * 1000;
        }
        throw new UsageException(
                "line " + delivery.tag()
                        + " has neither received_at nor a timestamp, so its timing is unknown. Record with tap -o json, or use --rate");
    }
}
