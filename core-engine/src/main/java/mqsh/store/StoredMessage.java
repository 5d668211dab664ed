package mqsh.store;

import mqsh.model.Envelope;
import org.jspecify.annotations.Nullable;

/** One published message, shared by the entries of all the queues that it reached. Ids rise in publishing order. */
public final class StoredMessage extends JournalItem {
    /** Inverted for a dead letter. A field for that would cost each message of a backlog eight bytes. */
    private final int markedBodySize;

    /** Null once the journal alone has it. */
    @Nullable
    Envelope cached;

    @Nullable
    Entry firstEntry;

    int unsettled;

    StoredMessage(long id, int bodySize, boolean deadLettered) {
        super(id);
        this.markedBodySize = deadLettered ? ~bodySize : bodySize;
    }

    int bodySize() {
        return deadLettered() ? ~markedBodySize : markedBodySize;
    }

    boolean deadLettered() {
        return markedBodySize < 0;
    }

    /**
     * Gives a queue its place in this message, before {@link MessageStore#commit}.
     *
     * @param durable whether the entry must survive a crash
     */
    public Entry addEntry(long queueId, long dueAtMillis, int priority, boolean durable) {
        Entry entry = new Entry(this, queueId, dueAtMillis, priority, durable);
        entry.next = firstEntry;
        if (firstEntry != null) {
            firstEntry.previous = entry;
        }
        firstEntry = entry;
        unsettled++;
        return entry;
    }

    /** Lets go of the entry, so that one slow queue does not keep those of all the others in memory. */
    void remove(Entry entry) {
        if (entry.next != null) {
            entry.next.previous = entry.previous;
        }
        if (entry.previous != null) {
            entry.previous.next = entry.next;
        } else {
            firstEntry = entry.next;
        }
        entry.next = null;
        entry.previous = null;
        unsettled--;
    }
}
