package mqsh.queue;

import mqsh.model.FieldTable;
import mqsh.model.Message;

/** A consumer, as its queue sees it. */
public interface QueueConsumer {
    int priority();

    FieldTable arguments();

    boolean exclusive();

    boolean autoAck();

    /** The prefetch in effect. Zero means no limit. */
    int window();

    /** How many of the queue's messages are unacknowledged with this consumer. */
    int unsettled();

    /** Whether the consumer has yet to settle deliveries that the broker requeued after the consumer time-out. */
    boolean isTimedOut();

    /** After this returns false, the queue skips the consumer until {@link MessageQueue#wake} is called for it. */
    boolean hasRoom();

    void deliver(QueueDelivery delivery);

    /** A first delivery, to a consumer that does not acknowledge. */
    void deliverSettled(Message message);

    void queueDeleted();
}
