package mqsh.store;

import mqsh.model.Envelope;
import org.jspecify.annotations.Nullable;

/** One published message, shared by the entries of all the queues that it reached. Ids rise in publishing order. */
public final class StoredMessage extends JournalItem {
    /**
     * The body's size, with its bits inverted for a dead letter. A separate flag would cost each message of a backlog
     * eight bytes.
     */
    private final int markedBodySize;

    /** The content, or null once it is only in the journal. */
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
     * Adds the message's entry for one queue, before {@link MessageStore#commit}.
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

    /** Unlinks the entry, so that one slow queue does not keep the entries of all the other queues in memory. */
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
