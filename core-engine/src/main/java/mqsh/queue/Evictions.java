package mqsh.queue;

import mqsh.model.DeathReason;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;

/**
 * Drops or dead-letters the messages that have expired or exceed a length limit, and counts the dead letters that are
 * not yet republished.
 */
final class Evictions {
    /** One call drops at most this many. The queue's next dispatch continues. */
    private static final int MOST_AT_ONCE = 8192;

    private final WorkQueue queue;
    private final ReadyEntries ready;
    private final Deadlines.Timer expiry;
    private boolean mayOverflow;
    private boolean behind;
    int deadLetters;
    long deadLetterBytes;

    Evictions(WorkQueue queue) {
        this.queue = queue;
        this.ready = queue.ready;
        this.expiry = queue.timers.create(queue::dispatch);
    }

    /** Whether expired messages are still among the ready ones, so that nothing may be delivered yet. */
    boolean isBehind() {
        return behind && ready.size() > 0;
    }

    void dropExpired() {
        behind = false;
        Entry first = ready.firstToExpire();
        for (int dropped = 0; first != null && first.dueAtMillis() != Entry.NEVER; first = ready.firstToExpire()) {
            if (first.dueAtMillis() > queue.timers.nowMillis()) {
                expiry.armBy(first.dueAtMillis());
                return;
            } else if (++dropped > MOST_AT_ONCE) {
                behind = true;
                queue.dispatchLater();
                return;
            }
            ready.remove(first);
            discard(first, DeathReason.EXPIRED);
        }
    }

    void dropOverflow() {
        int dropped = 0;
        for (Entry head = ready.head(); head != null && overflows(); head = ready.head()) {
            if (behind || ++dropped > MOST_AT_ONCE) {
                mayOverflow = true;
                queue.dispatchLater();
                return;
            }
            ready.remove(head);
            discard(head, DeathReason.MAXLEN);
            dropExpired();
        }
    }

    void requeued() {
        mayOverflow = true;
    }

    /**
     * Applies the length limit once for all messages that were requeued together. Applied after each, a limit in bytes
     * could drop more than it must.
     */
    void limitRequeued() {
        if (mayOverflow) {
            mayOverflow = false;
            dropOverflow();
        }
    }

    void discard(Entry entry, DeathReason reason) {
        queue.scheduler.spend(1);
        if (queue.isDeleted() || queue.settings().deadLetterExchange() == null) {
            queue.store.settle(entry);
        } else {
            deadLetterBegan(entry);
            queue.host.deadLetter(queue, entry, reason);
        }
    }

    void deadLetterBegan(Entry entry) {
        deadLetters++;
        deadLetterBytes += entry.bodySize();
    }

    void deadLetterLeft(Entry entry) {
        deadLetters--;
        deadLetterBytes -= entry.bodySize();
        queue.store.settle(entry);
    }

    void stop() {
        expiry.cancel();
    }

    private boolean overflows() {
        QueueSettings settings = queue.settings();
        return settings.overflow() == QueueSettings.Overflow.DROP_HEAD
                && (queue.length() > settings.maxLength() || queue.lengthBytes() > settings.maxLengthBytes());
    }
}
