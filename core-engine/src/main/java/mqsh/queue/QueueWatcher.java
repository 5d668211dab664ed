package mqsh.queue;

import mqsh.model.Message;

/** Sees every message enter a queue and go to a client, and changes nothing. It must not call the broker. */
public interface QueueWatcher {
    void arrived(String queue, long id, Message message);

    /** The message was delivered to a consumer, or in answer to a get. */
    void handedOut(String queue, long id, Message message);
}
