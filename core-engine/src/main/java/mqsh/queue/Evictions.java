package mqsh.queue;

import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;

/** What a queue gives up because it has expired or is too much, and how many dead letters have yet to leave. */
final class Evictions {
    private final WorkQueue queue;
    private final ReadyEntries ready;
    private final Deadlines.Timer expiry;
    private boolean requeued;
    int deadLetters;
    long deadLetterBytes;

    Evictions(WorkQueue queue) {
        this.queue = queue;
        this.ready = queue.ready;
        this.expiry = queue.timers.create(queue::dispatch);
    }

    void dropExpired() {
        Entry first = ready.firstToExpire();
        for (; first != null && first.dueAtMillis() != Entry.NEVER; first = ready.firstToExpire()) {
            if (first.dueAtMillis() > queue.timers.nowMillis()) {
                expiry.armBy(first.dueAtMillis());
                return;
            }
            ready.remove(first);
            discard(first, DeathReason.EXPIRED);
        }
    }

    void dropOverflow() {
        for (Entry head = ready.head(); head != null && overflows(); head = ready.head()) {
            ready.remove(head);
            discard(head, DeathReason.MAXLEN);
            dropExpired();
        }
    }

    void requeued() {
        requeued = true;
    }

    /** Once for all that came back together: one by one, a limit in bytes could drop more than it must. */
    void limitRequeued() {
        if (requeued) {
            requeued = false;
            dropOverflow();
        }
    }

    void discard(Entry entry, DeathReason reason) {
        queue.scheduler.spend(1);
        if (queue.isDeleted() || queue.settings().deadLetterExchange() == null) {
            queue.store.settle(entry);
        } else {
            deadLetters++;
            deadLetterBytes += entry.bodySize();
            queue.host.deadLetter(queue, entry, reason);
        }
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
