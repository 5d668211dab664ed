package mqsh.queue;

import mqsh.model.FieldTable;
import mqsh.model.Message;

/** A subscriber, as its queue sees it. */
public interface QueueConsumer {
    int priority();

    FieldTable arguments();

    boolean exclusive();

    boolean autoAck();

    /** How many messages it may hold. Zero means no limit. */
    int window();

    /** How many of the queue's messages it holds. */
    int unsettled();

    /** Whether it has yet to answer for deliveries that the broker took back. */
    boolean isTimedOut();

    /** After answering false, the consumer is passed over until {@link MessageQueue#wake} names it. */
    boolean hasRoom();

    void deliver(QueueDelivery delivery);

    /** A first delivery, to a consumer that does not acknowledge. */
    void deliverSettled(Message message);

    void queueDeleted();
}
