package mqsh.broker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.queue.Delivery;
import mqsh.queue.MessageQueue;
import org.jspecify.annotations.Nullable;

/** The consuming side of a session: its subscriptions, and the deliveries that it has yet to settle. */
public final class Inbox {
    private final Session session;
    private final Map<String, Subscription> subscriptions = new LinkedHashMap<>();

    /** In the order of their tags. */
    private final Map<Long, Unacknowledged> unacknowledged = new LinkedHashMap<>();

    private long lastTag;
    private int consumerPrefetch;
    private int sharedPrefetch;
    private int outstanding;

    /** The result of a get, and how many ready messages it left in the queue. */
    public record Fetched(long deliveryTag, boolean redelivered, Message message, int remaining) {}

    Inbox(Session session) {
        this.session = session;
    }

    public Collection<Subscription> subscriptions() {
        return Collections.unmodifiableCollection(subscriptions.values());
    }

    public int unacknowledgedCount() {
        return unacknowledged.size();
    }

    public int prefetch(boolean shared) {
        return shared ? sharedPrefetch : consumerPrefetch;
    }

    /** Limits each later consumer or, if shared, all of the session's together. Zero means no limit. */
    public void setPrefetch(int count, boolean shared) {
        consumerPrefetch = shared ? consumerPrefetch : count;
        // As on RabbitMQ, a limit for each consumer lifts the shared one.
        sharedPrefetch = shared ? count : 0;
        resume();
    }

    /** Returns the consumer's tag. Deliveries begin with the next {@link Broker#runPending()}. */
    public String consume(ConsumeRequest request) {
        if (subscriptions.containsKey(request.tag())) {
            throw ReplyCode.NOT_ALLOWED.because("attempt to reuse consumer tag '" + request.tag() + "'");
        }
        MessageQueue queue = request.queue().equals(Client.DIRECT_REPLY_TO)
                ? session.directReplies.open(request.autoAck())
                : readable(request.queue());
        checkConsumable(queue, request);
        String tag = request.tag().isEmpty() ? Names.unique("amq.ctag-") : request.tag();
        // RabbitMQ 3 refuses a shared limit on a quorum queue, and 4.3 gives it to each consumer.
        int prefetch = queue.definition().isQuorum() && sharedPrefetch > 0 ? sharedPrefetch : consumerPrefetch;
        Subscription subscription = new Subscription(session, queue, tag, request, prefetch);
        subscriptions.put(tag, subscription);
        queue.addConsumer(subscription);
        return tag;
    }

    /** Its deliveries can still be settled. An auto-delete queue goes with its last consumer. */
    public void cancel(String tag) {
        Subscription subscription = subscriptions.remove(tag);
        if (subscription == null) {
            return;
        }
        MessageQueue queue = subscription.queue();
        queue.removeConsumer(subscription);
        if (queue.definition().autoDelete() && queue.consumers().isEmpty() && !session.broker.isStopping()) {
            session.vhost.queues().remove(queue);
        }
    }

    /** Null if the queue has nothing ready. */
    public @Nullable Fetched get(String queueName, boolean autoAck) {
        MessageQueue queue = readable(queueName);
        if (queue.definition().isQuorum() && queue.settings().singleActiveConsumer()) {
            throw ReplyCode.RESOURCE_LOCKED.because("cannot obtain access to locked " + resource(queue)
                    + ". basic.get operations are not supported by quorum queues with single active consumer");
        }
        Delivery delivery = queue.get(autoAck);
        return delivery == null
                ? null
                : new Fetched(
                        record(queue, delivery, autoAck, null),
                        delivery.redelivered(),
                        delivery.message(),
                        queue.counts().ready());
    }

    /** With {@code multiple}, also settles every earlier delivery; tag 0 then means all. */
    public void settle(long tag, boolean multiple, Settlement settlement) {
        List<Unacknowledged> taken = take(tag, multiple);
        if (session.transaction != null) {
            session.transaction.settle(taken, () -> apply(taken, settlement));
        } else {
            apply(taken, settlement);
        }
    }

    /** Requeues every unsettled delivery, even in a transaction. */
    public void recover() {
        apply(take(0, true), Settlement.REQUEUE);
    }

    /** The client can take more. */
    public void resume() {
        subscriptions.values().forEach(subscription -> subscription.queue().wake(subscription));
    }

    boolean isWithinSharedPrefetch() {
        return sharedPrefetch == 0 || outstanding < sharedPrefetch;
    }

    /** Gives the delivery its tag. */
    long record(MessageQueue queue, Delivery delivery, boolean autoAck, @Nullable Subscription subscription) {
        long tag = ++lastTag;
        session.traffic().count(Traffic.Event.DELIVER_GET);
        if (delivery.redelivered()) {
            session.traffic().count(Traffic.Event.REDELIVER);
        }
        if (!autoAck) {
            unacknowledged.put(tag, new Unacknowledged(tag, queue, delivery.entry(), subscription));
            if (subscription != null) {
                subscription.outstanding++;
                outstanding++;
            }
        }
        session.vhost.firehose.delivered(session, queue.name(), delivery);
        return tag;
    }

    void forget(Subscription subscription) {
        subscriptions.remove(subscription.tag());
    }

    /** Takes back deliveries whose settlement was rolled back. */
    void unsettle(List<Unacknowledged> deliveries) {
        if (!deliveries.isEmpty()) {
            List<Unacknowledged> all = take(0, true);
            all.addAll(deliveries);
            all.sort(Comparator.comparingLong(Unacknowledged::tag));
            all.forEach(delivery -> unacknowledged.put(delivery.tag(), delivery));
        }
    }

    void close() {
        List.copyOf(subscriptions.keySet()).forEach(this::cancel);
        apply(take(0, true), session.broker.isStopping() ? Settlement.REQUEUE : Settlement.REQUEUE_AS_FAILED);
    }

    private List<Unacknowledged> take(long tag, boolean multiple) {
        boolean all = multiple && tag == 0;
        if (!all && !unacknowledged.containsKey(tag)) {
            throw ReplyCode.PRECONDITION_FAILED.because("unknown delivery tag " + Long.toUnsignedString(tag));
        }
        if (!multiple) {
            return List.of(unacknowledged.remove(tag));
        }
        List<Unacknowledged> taken = new ArrayList<>();
        for (Iterator<Unacknowledged> oldest = unacknowledged.values().iterator(); oldest.hasNext(); ) {
            Unacknowledged delivery = oldest.next();
            if (!all && delivery.tag() > tag) {
                break;
            }
            taken.add(delivery);
            oldest.remove();
        }
        return taken;
    }

    private void apply(List<Unacknowledged> deliveries, Settlement settlement) {
        for (Unacknowledged delivery : deliveries) {
            MessageQueue queue = delivery.queue();
            switch (settlement) {
                case ACKNOWLEDGE -> {
                    queue.acknowledge(delivery.entry());
                    session.traffic().count(Traffic.Event.ACK);
                }
                case REJECT -> queue.reject(delivery.entry(), false);
                case REJECT_AS_FAILED -> queue.reject(delivery.entry(), true);
                case REQUEUE -> queue.requeue(delivery.entry(), false);
                case REQUEUE_AS_FAILED -> queue.requeue(delivery.entry(), true);
            }
            Subscription subscription = delivery.subscription();
            if (subscription != null) {
                subscription.outstanding--;
                outstanding--;
                queue.wake(subscription);
            }
        }
        if (sharedPrefetch > 0) {
            resume();
        }
    }

    private MessageQueue readable(String name) {
        session.client().access.checkQueue(Access.Right.READ, name);
        return session.vhost.queues().get(name, session.client());
    }

    private void checkConsumable(MessageQueue queue, ConsumeRequest request) {
        FieldValue priority = request.arguments().get("x-priority");
        if (priority != null && !(priority instanceof FieldValue.Integral)) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "invalid arg 'x-priority' for " + resource(queue) + ": expected a whole number");
        }
        if (queue.definition().isQuorum()) {
            return;
        }
        // An exclusive consumer is always alone, so the first one tells.
        boolean taken = !queue.consumers().isEmpty()
                && (request.exclusive() || queue.consumers().iterator().next().exclusive());
        if (taken || (request.exclusive() && queue.settings().singleActiveConsumer())) {
            throw ReplyCode.ACCESS_REFUSED.because(resource(queue) + " in exclusive use");
        }
    }

    private Resource resource(MessageQueue queue) {
        return session.vhost.queueResource(queue.name());
    }
}
