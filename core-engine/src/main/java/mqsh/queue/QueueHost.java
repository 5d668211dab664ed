package mqsh.queue;

import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** What a queue asks of its virtual host. The host acts after the queue's method has returned. */
public interface QueueHost {
    /** Calls {@link MessageQueue#dispatch()} soon. */
    void dispatchLater(MessageQueue queue);

    /** Takes the entry over: republishes it to the queue's dead-letter exchange, then settles it. */
    void deadLetter(MessageQueue queue, Entry entry, DeathReason reason);

    /** The queue has been unused for as long as it may be. */
    void expired(MessageQueue queue);

    @Nullable
    QueueWatcher watcher();
}
