package mqsh.cli.driver.rabbitmq;

import java.util.OptionalLong;
import mqsh.cli.driver.PublishRequest;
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

    private final ApiInspector.QueueFacts queue;
    private final boolean dropsHead;
    private final String where;
    private final Level level;
    private final Runnable flush;
    private long messages;
    private long bytes;

    /** What a dry run has counted as sent. The broker's own count does not include it. */
    private long pretendedMessages;

    private long pretendedBytes;

    /** @param flush waits until all that was sent has arrived */
    public QueueRoom(ApiInspector.QueueFacts queue, String broker, Level level, Runnable flush) {
        this.queue = queue;
        this.dropsHead = queue.dropsHead();
        this.where = "queue '" + queue.definition().name() + "' on " + broker;
        this.level = level;
        this.flush = flush;
    }

    public static DestinationFacts arrival(ApiInspector.QueueFacts queue) {
        return queue.may(settings -> settings.messageTtlMillis() == 0 && settings.deadLetterExchange() == null)
                ? DestinationFacts.drops("has a message TTL of 0, so it drops whatever no consumer takes at once")
                : DestinationFacts.KEPT;
    }

    /**
     * Refuses before the first message if they cannot all fit. A rejected publish loses nothing, but may cost a
     * delivery attempt in the source queue.
     */
    public void expect(long count) {
        require(count, 0);
        long limit = queue.lowest(QueueSettings::maxLength);
        if (count > 0 && limit != QueueSettings.UNLIMITED && level.isCurrent() && level.ready() >= limit) {
            throw new RefusedException(where + " is full, at its limit of " + Words.messages(limit)
                    + ", and set to reject-publish. Make room, or raise the limit");
        }
    }

    /** Reserves room for one message of this size, or refuses. */
    public void take(long size) {
        require(1, size);
        messages--;
        bytes -= size;
    }

    /**
     * As {@link #take(long)}. In a dry run the message is only counted, and a queue that would reject it fails here too,
     * since no nack will come.
     */
    public void take(long size, PublishRequest request) {
        if (!request.isDryRun()) {
            take(size);
            return;
        }
        if (!dropsHead) {
            requireNotRejected(size);
        } else if (!request.force()) {
            require(1, size);
        }
        messages--;
        bytes -= size;
        pretendedMessages++;
        pretendedBytes += size;
    }

    private void requireNotRejected(long size) {
        if (!queue.isStream() && queue.may(QueueSettings::hasLengthLimit) && !hasRoom(1, size, 0)) {
            throw new RefusedException(where + " would be full after " + Words.messages(pretendedMessages)
                    + ", and is set to reject-publish. Make room, raise the limit, or send fewer with --count");
        }
    }

    /**
     * Asks the broker only when the room that was last measured is used up.
     *
     * @param assumedBytes how many bytes the queue is taken to hold where the broker does not say
     */
    private boolean hasRoom(long count, long size, long assumedBytes) {
        if (messages < count || bytes < size) {
            flush.run();
            long ready = level.ready();
            long byteLimit = queue.lowest(QueueSettings::maxLengthBytes);
            long readyBytes = byteLimit == QueueSettings.UNLIMITED || ready == 0
                    ? 0
                    : level.readyBytes(ready).orElse(assumedBytes);
            messages = Math.max(0, Math.max(0, queue.lowest(QueueSettings::maxLength) - ready) - pretendedMessages);
            bytes = byteLimit - readyBytes - pretendedBytes;
        }
        return messages >= count && bytes >= size;
    }

    private void require(long count, long size) {
        if (dropsHead && !hasRoom(count, size, queue.lowest(QueueSettings::maxLengthBytes))) {
            String lack = messages < count
                    ? "has room for " + Words.messages(messages) + ", not " + count
                    : "may be at its limit of bytes";
            throw new RefusedException(where + " " + lack
                    + ", and drops its oldest messages when full. Make room, send fewer with --count, or add --force");
        }
    }
}
