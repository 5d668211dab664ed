package mqsh.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of messages, with linear probing. It needs only a few bytes for each, so that a broker that was full can
 * restart with the same heap.
 */
final class MessagesById {
    private @Nullable StoredMessage[] slots = new StoredMessage[16];
    private int size;

    @Nullable
    StoredMessage get(long id) {
        return slots[slotOf(id)];
    }

    /** The table must not hold a message with the same id. */
    void add(StoredMessage message) {
        if (++size > slots.length / 3 * 2) {
            @Nullable StoredMessage[] old = slots;
            slots = new StoredMessage[old.length * 2];
            for (StoredMessage kept : old) {
                if (kept != null) {
                    slots[slotOf(kept.id)] = kept;
                }
            }
        }
        slots[slotOf(message.id)] = message;
    }

    void remove(StoredMessage message) {
        int slot = slotOf(message.id);
        slots[slot] = null;
        size--;
        // Reinserts the messages that probing placed after this slot.
        for (slot = next(slot); slots[slot] != null; slot = next(slot)) {
            StoredMessage pushed = requireNonNull(slots[slot]);
            slots[slot] = null;
            slots[slotOf(pushed.id)] = pushed;
        }
    }

    List<StoredMessage> inOrder() {
        List<StoredMessage> all = new ArrayList<>(size);
        for (StoredMessage message : slots) {
            if (message != null) {
                all.add(message);
            }
        }
        all.sort(Comparator.comparingLong(message -> message.id));
        return all;
    }

    /** Where the message is, or would go. */
    private int slotOf(long id) {
        int slot = (int) ((id * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (slots.length - 1);
        for (StoredMessage there; (there = slots[slot]) != null && there.id != id; ) {
            slot = next(slot);
        }
        return slot;
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }
}
