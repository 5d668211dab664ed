package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/** The delivery limit of one queue, which is asked for once and only when it matters, and how near a message is to it. */
final class AttemptLookup {
    private final Lease lease;
    private final JmsReadTarget inlet;
    private @Nullable Attempts known;

    AttemptLookup(Lease lease, JmsReadTarget inlet) {
        this.lease = lease;
        this.inlet = inlet;
    }

    Attempts get() {
        if (known == null) {
            try {
                known = lease.call(inlet::attempts);
            } catch (Failure mayNotAsk) {
                known = inlet.usualAttempts();
            }
        }
        return known;
    }

    /** A message that has outlived the limit shows only that the limit is another, so it counts as one that is at it. */
    UsedAttempts wearOf(jakarta.jms.Message message) {
        try {
            long failures = message.getJMSRedelivered() || message.propertyExists(FromJms.DELIVERY_COUNT)
                    ? message.getIntProperty(FromJms.DELIVERY_COUNT) - 1L
                    : 0;
            return failures <= 0 ? UsedAttempts.NONE : UsedAttempts.of(Math.min(failures, get().limit()));
        } catch (JMSException | NumberFormatException keepsNoCount) {
            return UsedAttempts.of(1);
        }
    }
}
