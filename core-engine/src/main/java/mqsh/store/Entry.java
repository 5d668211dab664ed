package mqsh.store;

import org.jspecify.annotations.Nullable;

/** A message's place in one queue. It is all that a queue keeps in memory, so it is kept small. */
public final class Entry {
    public static final long NEVER = Long.MAX_VALUE;

    /** The placeholder entry of every delivery from a stream, which keeps no entries. */
    public static final Entry OF_STREAM = new StoredMessage(0, 0, false).addEntry(0, NEVER, 0, false);

    private static final int PRIORITY = 0xFF;
    private static final int DURABLE = 0x100;
    private static final int QUEUE_SHIFT = 9;

    final StoredMessage message;

    // A linked list of the unsettled entries of the same message.
    @Nullable
    Entry next;

    @Nullable
    Entry previous;

    private final long dueAtMillis;

    /** {@code queue id (55 bits) | durable (1) | priority (8)}, which saves each entry of a backlog eight bytes. */
    private final long place;

    int deliveries;
    int failures;

    Entry(StoredMessage message, long queueId, long dueAtMillis, int priority, boolean durable) {
        this.message = message;

        this.dueAtMillis = dueAtMillis;
        this.place = (queueId << QUEUE_SHIFT) | (durable ? DURABLE : 0) | (priority & PRIORITY);
    }

    long queueId() {
        return place >> QUEUE_SHIFT;
    }

    boolean durable() {
        return (place & DURABLE) != 0;
    }

    /** Orders the entries of a queue by arrival. */
    public long sequence() {
        return message.id;
    }

    public int bodySize() {
        return message.bodySize();
    }

    /** When it expires, or when a delayed exchange releases it. */
    public long dueAtMillis() {
        return dueAtMillis;
    }

    public int priority() {
        return (int) place & PRIORITY;
    }

    /** How often it was handed to a client. */
    public int deliveries() {
        return deliveries;
    }

    /** How many of those deliveries count toward a delivery limit. */
    public int failures() {
        return failures;
    }

    /** Gives a dead letter the failure count of the original message. Call it before the message is committed. */
    public void inheritFailures(int count) {
        failures = count;
    }

    /** Whether its {@code x-death} header was written by this broker, and not by a publisher. */
    public boolean deadLettered() {
        return message.deadLettered();
    }
}
