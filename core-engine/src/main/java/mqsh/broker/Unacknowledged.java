package mqsh.broker;

import mqsh.queue.MessageQueue;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** A delivery that its client has yet to settle. It has no subscription if it came from a get. */
record Unacknowledged(
        long tag, MessageQueue queue, Entry entry, @Nullable Subscription subscription) {}
