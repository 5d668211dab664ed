package mqsh.broker;

import mqsh.queue.Consumer;
import mqsh.queue.Delivery;
import mqsh.queue.MessageQueue;

/** One consumer of one queue, within its prefetch window. */
public final class Subscription implements Consumer {
    private final Session session;
    private final MessageQueue queue;
    private final String tag;
    private final ConsumeRequest request;
    private final int priority;
    private final int prefetch;
    int outstanding;

    Subscription(Session session, MessageQueue queue, String tag, ConsumeRequest request, int prefetch) {
        this.session = session;
        this.queue = queue;
        this.tag = tag;
        this.request = request;
        this.prefetch = prefetch;
        Long given = request.arguments().integer("x-priority");
        this.priority = given == null ? 0 : given.intValue();
    }

    public Session session() {
        return session;
    }

    public MessageQueue queue() {
        return queue;
    }

    public String tag() {
        return tag;
    }

    public ConsumeRequest request() {
        return request;
    }

    /** Zero means no limit. */
    public int prefetch() {
        return prefetch;
    }

    @Override
    public int priority() {
        return priority;
    }

    @Override
    public boolean exclusive() {
        return request.exclusive();
    }

    @Override
    public boolean autoAck() {
        return request.autoAck();
    }

    @Override
    public boolean hasRoom() {
        return (autoAck()
                        || ((prefetch == 0 || outstanding < prefetch)
                                && (queue.definition().isQuorum()
                                        || session.inbox().isWithinSharedPrefetch())))
                && session.listener.hasRoom();
    }

    @Override
    public void deliver(Delivery delivery) {
        long deliveryTag = session.inbox().record(queue, delivery, autoAck(), this);
        session.listener.deliver(tag, deliveryTag, delivery.redelivered(), delivery.message());
    }

    @Override
    public void queueDeleted() {
        session.inbox().forget(this);
        session.listener.cancelled(tag);
    }
}
