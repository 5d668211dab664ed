package mqsh.broker.session;

import mqsh.broker.service.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueConsumer;
import mqsh.queue.QueueDelivery;
import mqsh.queue.QueueType;

/** One consumer of one queue, within its prefetch window. */
public final class QueueSubscription implements QueueConsumer {
    private final ClientSession session;
    private final MessageQueue queue;
    private final String tag;
    private final ConsumeRequest request;
    private final int priority;
    private final int prefetch;
    final boolean sharesPrefetch;
    final long timeoutMillis;
    int outstanding;

    /** How many deliveries were requeued after the consumer time-out, and are not yet settled by the client. */
    int timedOut;

    boolean hasTurn;

    private int failures;

    QueueSubscription(ClientSession session, MessageQueue queue, String tag, ConsumeRequest request, int prefetch) {
        this.session = session;
        this.queue = queue;
        this.tag = tag;
        this.request = request;
        this.prefetch = prefetch;
        this.sharesPrefetch = queue.type().has(QueueType.Feature.SHARED_PREFETCH);
        this.timeoutMillis =
                queue.consumerTimeoutMillis(request.arguments().integer(SessionConsumers.TIMEOUT_ARGUMENT));
        Long given = request.arguments().integer("x-priority");
        this.priority = given == null ? 0 : given.intValue();
    }

    public ClientSession session() {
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

    /** How many earlier deliveries of the current message have failed. Valid during {@link SessionListener#deliver}. */
    public int failures() {
        return failures;
    }

    /** The prefetch as the client set it. Zero means no limit. */
    public int prefetch() {
        return prefetch;
    }

    @Override
    public int window() {
        return queue.prefetchFor(prefetch);
    }

    @Override
    public int unsettled() {
        return outstanding;
    }

    @Override
    public boolean isTimedOut() {
        return timedOut > 0;
    }

    @Override
    public int priority() {
        return priority;
    }

    @Override
    public FieldTable arguments() {
        return request.arguments();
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
        return timedOut == 0
                && !session.consumers().closed
                && session.listener.hasCredit()
                && (outstanding == 0 || window() == 0 || outstanding < window())
                && (!sharesPrefetch || session.consumers().awaitingPrefetch.admits(this))
                && session.client().awaitingSocket.admits(this);
    }

    @Override
    public void deliver(QueueDelivery delivery) {
        failures = delivery.entry().failures();
        long deliveryTag = session.consumers().record(queue, delivery, autoAck(), this);
        session.listener.deliver(tag, deliveryTag, delivery.redelivered(), delivery.message());
    }

    @Override
    public void deliverSettled(Message message) {
        failures = 0;
        session.listener.deliver(
                tag, session.consumers().nextTag(queue, message, false, Traffic.Event.DELIVER_NO_ACK), false, message);
    }

    @Override
    public void queueDeleted() {
        session.consumers().forget(this);
        if (!session.consumers().closed) {
            session.listener.cancelled(tag);
        }
    }
}
