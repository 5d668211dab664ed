package mqsh.queue;

import mqsh.model.Message;
import mqsh.store.Entry;

/** A message on its way out. Unless it was taken with auto-ack, its entry must come back to the queue to be settled. */
public record QueueDelivery(Entry entry, Message message, boolean redelivered) {}
