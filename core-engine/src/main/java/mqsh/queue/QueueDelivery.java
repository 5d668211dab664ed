package mqsh.queue;

import mqsh.model.Message;
import mqsh.store.Entry;

/** A message that is being delivered. Without auto-ack, its entry must later be acknowledged, rejected or requeued. */
public record QueueDelivery(Entry entry, Message message, boolean redelivered) {}
