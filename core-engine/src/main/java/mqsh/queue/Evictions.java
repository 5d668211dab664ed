package mqsh.queue;

import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;

/** What a queue gives up because it has expired or is too much, and how many dead letters have yet to leave. */
final class Evictions {
    /** After so many, the rest waits for the queue's next dispatch. */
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

    /** Whether some that have expired are still among the ready ones, and must not be delivered. */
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

    /** Once for all that came back together: one by one, a limit in bytes could drop more than it must. */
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
