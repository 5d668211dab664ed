package mqsh.cli.driver.jms.ibm;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.plain.PlainQueueTarget;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Each rollback raises a message's back-out count. At the queue's BOTHRESH, IBM's JMS client moves the message to the
 * back-out or dead-letter queue, or discards it, in place of delivering it.
 */
final class IbmQueueTarget extends PlainQueueTarget {
    /** A command server that is stopped must not hold up every read. */
    private static final long BRIEF_MILLIS = 2000;

    private final Lease lease;
    private final String name;

    IbmQueueTarget(Lease lease, Queue queue, @Nullable String selector, String name) {
        super(lease, queue, selector);
        this.lease = lease;
        this.name = name;
    }

    @Override
    public AllowedAttempts attempts() throws JMSException {
        return settings().map(IbmQueueTarget::attempts).orElse(usualAttempts());
    }

    static AllowedAttempts attempts(Pcf queue) {
        int threshold = queue.integer(Pcf.IA_BACKOUT_THRESHOLD);
        return threshold == 0 ? AllowedAttempts.UNLIMITED : new AllowedAttempts(threshold - 1L, false, false);
    }

    @Override
    public OptionalLong consumers() throws JMSException {
        return settings().stream()
                .mapToLong(queue -> queue.integer(Pcf.IA_OPEN_INPUT_COUNT))
                .findFirst();
    }

    /** Empty for an alias, and for a user who may not ask the command server. */
    private Optional<Pcf> settings() throws JMSException {
        try {
            return lease.call(() -> new CommandServer(lease, BRIEF_MILLIS).localQueues(name)).stream()
                    .findFirst();
        } catch (Failure mayNotAsk) {
            lease.requireConnected();
            return Optional.empty();
        }
    }
}
