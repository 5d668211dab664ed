package mqsh.cli.driver.jms.reading;

import jakarta.jms.JMSException;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Looks up one queue's delivery limit, once and only when it is needed, and counts the attempts that a message has
 * used.
 */
final class AttemptLookup {
    private final Lease lease;
    private final JmsReadTarget target;
    private @Nullable AllowedAttempts known;

    AttemptLookup(Lease lease, JmsReadTarget target) {
        this.lease = lease;
        this.target = target;
    }

    AllowedAttempts get() {
        if (known == null) {
            try {
                known = lease.call(target::attempts);
            } catch (Failure mayNotAsk) {
                known = target.usualAttempts();
            }
        }
        return known;
    }

    /** A count above the limit only proves that the real limit is higher, so it is treated as being at the limit. */
    UsedAttempts usedAttemptsOf(jakarta.jms.Message message) {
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
