package mqsh.broker.vhost;

import java.util.Set;
import mqsh.queue.MessageQueue;

/** The connection that an exclusive queue belongs to, and ends with. */
public interface QueueOwner {
    /** A mutable set, which {@link Queues} keeps up to date. */
    Set<MessageQueue> exclusiveQueues();
}
