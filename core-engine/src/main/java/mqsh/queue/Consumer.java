package mqsh.queue;

/** A subscriber, as its queue sees it. */
public interface Consumer {
    int priority();

    boolean exclusive();

    boolean autoAck();

    /** After answering false, the consumer is passed over until {@link MessageQueue#wake} names it. */
    boolean hasRoom();

    void deliver(Delivery delivery);

    void queueDeleted();
}
