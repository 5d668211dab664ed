package mqsh.broker.session;

import mqsh.queue.MessageQueue;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** A delivery that its client has yet to settle. It has no subscription if it came from a get. */
final class UnsettledDelivery {
    final long tag;
    final MessageQueue queue;
    final @Nullable QueueSubscription subscription;
    final long timeoutAtMillis;

    /** Null once the message has been requeued, acknowledged or rejected. */
    @Nullable
    Entry entry;

    /** The client has settled the delivery, though perhaps in a transaction that is still open. */
    boolean taken;

    boolean finished;

    UnsettledDelivery(
            long tag, MessageQueue queue, Entry entry, @Nullable QueueSubscription subscription, long timeoutAtMillis) {
        this.tag = tag;
        this.queue = queue;
        this.entry = entry;
        this.subscription = subscription;
        this.timeoutAtMillis = timeoutAtMillis;
    }
}
