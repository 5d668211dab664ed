package mqsh.queue;

import mqsh.model.Message;
import mqsh.store.BodiesInFlight;
import mqsh.store.Entry;
import mqsh.store.MessageStore;

/** Delivers a queue's messages to its consumers, and counts the unacknowledged ones. */
final class Dispatcher {
    private final WorkQueue queue;
    private final ReadyEntries ready;
    private final ConsumerRotation consumers;
    private final Evictions evictions;
    private final MessageStore store;
    int unacknowledged;
    long unacknowledgedBytes;
    long delivered;
    long redelivered;

    Dispatcher(WorkQueue queue) {
        this.queue = queue;
        this.ready = queue.ready;
        this.consumers = queue.consumers;
        this.evictions = queue.evictions;
        this.store = queue.store;
    }

    boolean passThrough(Message message) {
        QueueConsumer next = consumers.alone();
        if (next == null
                || !next.autoAck()
                || ready.size() > 0
                || message.body().length >= BodiesInFlight.SHARED_FROM_BYTES
                || queue.refuses(message.body().length)
                || queue.host.watcher() != null
                || !next.hasRoom()) {
            return false;
        }
        delivered++;
        queue.spendOn(message.body().length);
        next.deliverSettled(message);
        return true;
    }

    /** Delivers a new message if a consumer is waiting, even if its time to live is zero. Returns whether it did. */
    boolean deliverAtOnce(Entry entry) {
        if (queue.dispatching.isScheduled()) {
            dispatch();
        }
        QueueConsumer waiting = ready.size() == 0 ? consumers.next() : null;
        if (waiting == null || !maySend(entry)) {
            return false;
        }
        deliver(
                waiting,
                handOut(entry, store.load(entry).message(), waiting.autoAck(), queue.arrivesRedelivered(entry)));
        return true;
    }

    void dispatch() {
        if (queue.limitsBeforeRedelivering()) {
            evictions.limitRequeued();
        }
        evictions.dropExpired();
        for (Entry head = ready.head(); head != null && !evictions.isBehind(); head = ready.head()) {
            QueueConsumer consumer = consumers.next();
            if (consumer == null || !maySend(head)) {
                break;
            }
            deliver(consumer, takeHead(head, consumer.autoAck()));
            if (queue.scheduler.mustYield()) {
                queue.dispatchLater();
                return;
            }
        }
        evictions.limitRequeued();
    }

    QueueDelivery takeHead(Entry head, boolean autoAck) {
        // Loaded before it is removed, so that the message stays in the queue if the read fails.
        Message message = store.load(head).message();
        ready.remove(head);
        QueueDelivery delivery = handOut(head, message, autoAck, head.deliveries() > 0 || head.failures() > 0);
        evictions.dropExpired();
        return delivery;
    }

    void noLongerUnacknowledged(Entry entry) {
        unacknowledged--;
        unacknowledgedBytes -= entry.bodySize();
    }

    private boolean maySend(Entry entry) {
        boolean may = store.maySend(entry);
        if (!may) {
            queue.host.whenBodiesAreSent(queue.dispatching);
        }
        return may;
    }

    private void deliver(QueueConsumer consumer, QueueDelivery delivery) {
        consumer.deliver(delivery);
        queue.served(consumer);
    }

    private QueueDelivery handOut(Entry entry, Message message, boolean autoAck, boolean again) {
        QueueDelivery delivery = new QueueDelivery(entry, again ? queue.redelivered(message, entry) : message, again);
        queue.spendOn(entry.bodySize());
        QueueWatcher watcher = queue.host.watcher();
        if (watcher != null) {
            watcher.handedOut(queue.name(), entry.sequence(), message);
        }
        delivered++;
        redelivered += again ? 1 : 0;
        if (autoAck) {
            store.settle(entry);
        } else {
            store.delivered(entry);
            unacknowledged++;
            unacknowledgedBytes += entry.bodySize();
        }
        return delivery;
    }
}
