package mqsh.cli.driver.rabbitmq;

import java.util.OptionalLong;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;
import mqsh.model.policy.QueueSettings;

/** Keeps the messages that are resent to one queue from pushing older ones out of it. */
public final class QueueRoom {
    /** How full the queue is. */
    public interface Level {
        long ready();

        /** Empty where it is not known for this number of messages. */
        OptionalLong readyBytes(long ready);

        /** Whether {@link #ready} answers at once. */
        default boolean isCurrent() {
            return true;
        }
    }

    private final Inspector.QueueFacts queue;
    private final String where;
    private final Level level;
    private final Runnable flush;
    private long messages;
    private long bytes;

    /** @param flush waits until all that was sent has arrived */
    public QueueRoom(Inspector.QueueFacts queue, String broker, Level level, Runnable flush) {
        this.queue = queue;
        this.where = "queue '" + queue.definition().name() + "' on " + broker;
        this.level = level;
        this.flush = flush;
    }

    public static DestinationFacts arrival(Inspector.QueueFacts queue) {
        return queue.may(settings -> settings.messageTtlMillis() == 0 && settings.deadLetterExchange() == null)
                ? DestinationFacts.drops("has a message TTL of 0, so it drops whatever no consumer takes at once")
                : DestinationFacts.KEPT;
    }

    /** Refuses before the first message. A rejection loses nothing, but may cost a delivery attempt in the source. */
    public void expect(long count) {
        require(count, 0);
        long limit = queue.lowest(QueueSettings::maxLength);
        if (count > 0 && limit != QueueSettings.UNLIMITED && level.isCurrent() && level.ready() >= limit) {
            throw new RefusedException(where + " is full, at its limit of " + Words.messages(limit)
                    + ", and set to reject-publish. Make room, or raise the limit");
        }
    }

    /** For one message of this size. */
    public void take(long size) {
        require(1, size);
        messages--;
        bytes -= size;
    }

    private void require(long count, long size) {
        if (!queue.dropsHead() || (messages >= count && bytes >= size)) {
            return;
        }
        flush.run();
        long ready = level.ready();
        long byteLimit = queue.lowest(QueueSettings::maxLengthBytes);
        messages = Math.max(0, queue.lowest(QueueSettings::maxLength) - ready);
        bytes = byteLimit == QueueSettings.UNLIMITED || ready == 0
                ? byteLimit
                : byteLimit - level.readyBytes(ready).orElse(byteLimit);
        if (messages < count || bytes < size) {
            String lack = messages < count
                    ? "has room for " + Words.messages(messages) + ", not " + count
                    : "may be at its limit of bytes";
            throw new RefusedException(where + " " + lack
                    + ", and drops its oldest messages when full. Make room, send fewer with --count, or add --force");
        }
    }
}
