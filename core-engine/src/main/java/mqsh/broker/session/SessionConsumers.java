package mqsh.broker.session;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.broker.access.Access;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.GeneratedNames;
import mqsh.broker.service.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueDelivery;
import mqsh.queue.QueueType;
import mqsh.queue.WorkQueue;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Steps;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** The consuming side of a session: its subscriptions, and the deliveries that it has yet to settle. */
public final class SessionConsumers {
    static final String TIMEOUT_ARGUMENT = "x-consumer-timeout";

    private static final int REQUEUED_IN_ONE_STEP = 8192;

    final ConsumerTurns awaitingPrefetch;
    private final ClientSession session;
    private final Map<String, QueueSubscription> subscriptions = new LinkedHashMap<>();

    private final DeliveryTags unacknowledged = new DeliveryTags();
    private final Deadlines.Timer timeout;

    boolean closed;
    private long lastTag;
    private int consumerPrefetch;
    private int sharedPrefetch;
    /** The unsettled deliveries that count toward the shared prefetch. */
    private int outstanding;

    /** The result of a get, and how many ready messages it left in the queue. */
    public record Fetched(long deliveryTag, boolean redelivered, Message message, int remaining) {}

    SessionConsumers(ClientSession session) {
        this.session = session;
        this.awaitingPrefetch = new ConsumerTurns(
                session.services.scheduler, waiting -> sharedPrefetch == 0 || outstanding < sharedPrefetch);
        this.timeout = session.services.timers.create(this::recallOverdue);
    }

    public Collection<QueueSubscription> subscriptions() {
        return Collections.unmodifiableCollection(subscriptions.values());
    }

    public int unacknowledgedCount() {
        return unacknowledged.openCount();
    }

    public int prefetch(boolean shared) {
        return shared ? sharedPrefetch : consumerPrefetch;
    }

    /**
     * Sets the prefetch of each later consumer or, if shared, of all the session's consumers together. Zero means no
     * limit.
     */
    public void setPrefetch(int count, boolean shared) {
        consumerPrefetch = shared ? consumerPrefetch : count;
        // As on RabbitMQ, a limit for each consumer lifts the shared one.
        sharedPrefetch = shared ? count : 0;
        awaitingPrefetch.serveSoon();
    }

    /** Returns the consumer's tag. Deliveries begin only after this request, so that its answer can be sent first. */
    public String consume(ConsumeRequest request) {
        if (subscriptions.containsKey(request.tag())) {
            throw ReplyCode.NOT_ALLOWED.because("attempt to reuse consumer tag '" + request.tag() + "'");
        }
        long bytes = request.quotaBytes();
        session.services.consumerQuota.check(
                bytes, ReplyCode.PRECONDITION_FAILED, () -> "consume from '" + request.queue() + "'");
        MessageQueue queue = request.queue().equals(Client.DIRECT_REPLY_TO)
                ? session.directReplies.open(request.autoAck())
                : readable(request.queue());

        String tag = request.tag().isEmpty() ? GeneratedNames.unique("amq.ctag-") : request.tag();
        // RabbitMQ 3 refuses a shared limit on a quorum queue, and 4.3 gives it to each consumer.
        int prefetch = !queue.type().has(QueueType.Feature.SHARED_PREFETCH) && sharedPrefetch > 0
                ? sharedPrefetch
                : consumerPrefetch;
        new ConsumerRules(queue, resource(queue)).check(request, prefetch);
        QueueSubscription subscription = new QueueSubscription(session, queue, tag, request, prefetch);
        subscriptions.put(tag, subscription);
        session.services.consumerQuota.add(bytes);
        queue.addConsumer(subscription);
        return tag;
    }

    /**
     * Cancels the consumer. Its deliveries can still be settled. An auto-delete queue is deleted with its last
     * consumer.
     */
    public void cancel(String tag) {
        QueueSubscription subscription = subscriptions.get(tag);
        if (subscription == null) {
            return;
        }
        forget(subscription);
        MessageQueue queue = subscription.queue();
        queue.removeConsumer(subscription);
        if (queue.definition().autoDelete() && queue.consumers().isEmpty() && !session.registry.stopping) {
            session.vhost.queues().remove(queue);
        }
    }

    /** Null if the queue has nothing ready. */
    public @Nullable Fetched get(String queueName, boolean autoAck) {
        WorkQueue queue = session.client().declarations().removable(readable(queueName), "basic.get");
        if (queue.settings().singleActiveConsumer()
                && !queue.type().has(QueueType.Feature.GET_BESIDE_SINGLE_ACTIVE_CONSUMER)) {
            throw ReplyCode.RESOURCE_LOCKED.because(
                    "cannot obtain access to locked " + resource(queue) + ". basic.get operations are not supported by "
                            + queue.type().label() + " queues with single active consumer");
        }
        QueueDelivery delivery = queue.get(autoAck);
        if (delivery == null) {
            session.traffic().count(Traffic.Event.GET_EMPTY);
        }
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
        List<UnsettledDelivery> taken = unacknowledged.take(tag, multiple);
        if (session.transaction != null) {
            session.transaction.settle(taken, () -> apply(taken, settlement));
        } else {
            apply(taken, settlement);
        }
    }

    /** Adds headers to an unsettled message, for its later deliveries from this queue and for its dead letter. */
    public void annotate(long tag, FieldTable headers) {
        Entry entry = unacknowledged.entry(tag);
        if (entry != null) {
            session.services.store.annotate(entry, headers);
        }
    }

    /** Requeues every unsettled delivery, even in a transaction. */
    public void recover() {
        apply(unacknowledged.take(0, true), Settlement.REQUEUE);
    }

    long nextTag(MessageQueue queue, Message message, boolean redelivered, Traffic.Event kind) {
        session.traffic().count(kind);
        if (redelivered) {
            session.traffic().count(Traffic.Event.REDELIVER);
        }
        session.firehose.delivered(session, queue.name(), message, redelivered);
        return ++lastTag;
    }

    /** Counts the delivery, remembers it unless it is auto-acked, and returns its delivery tag. */
    long record(MessageQueue queue, QueueDelivery delivery, boolean autoAck, @Nullable QueueSubscription subscription) {
        Traffic.Event kind = subscription == null
                ? (autoAck ? Traffic.Event.GET_NO_ACK : Traffic.Event.GET)
                : (autoAck ? Traffic.Event.DELIVER_NO_ACK : Traffic.Event.DELIVER);
        long tag = nextTag(queue, delivery.message(), delivery.redelivered(), kind);
        if (!autoAck) {
            long timeoutAtMillis = session.services.timers.after(
                    subscription == null ? queue.consumerTimeoutMillis(null) : subscription.timeoutMillis);
            timeout.armBy(timeoutAtMillis);
            unacknowledged.add(new UnsettledDelivery(tag, queue, delivery.entry(), subscription, timeoutAtMillis));
            if (subscription != null) {
                subscription.outstanding++;
                outstanding += subscription.sharesPrefetch ? 1 : 0;
            }
        }

        return tag;
    }

    void forget(QueueSubscription subscription) {
        subscriptions.remove(subscription.tag());
        awaitingPrefetch.leave(subscription);
        session.client().awaitingSocket.leave(subscription);
        session.services.consumerQuota.remove(subscription.request().quotaBytes());
    }

    /** Makes deliveries unsettled again, after their settlement was rolled back. */
    void unsettle(List<UnsettledDelivery> deliveries) {
        unacknowledged.reopen(deliveries);
    }

    /** Stops all deliveries at once. The steps cancel the consumers, and requeue the unacknowledged messages. */
    Steps close() {
        closed = true;
        timeout.cancel();
        Settlement settlement = session.registry.stopping ? Settlement.REQUEUE : Settlement.REQUEUE_AS_FAILED;
        List<UnsettledDelivery> held = unacknowledged.take(0, true);
        Steps steps = new Steps().each(() -> List.copyOf(subscriptions.keySet()), this::cancel);
        for (int from = 0; from < held.size(); from += REQUEUED_IN_ONE_STEP) {
            List<UnsettledDelivery> part = held.subList(from, Math.min(held.size(), from + REQUEUED_IN_ONE_STEP));
            steps.once(() -> apply(part, settlement));
        }
        return steps;
    }

    private void apply(List<UnsettledDelivery> deliveries, Settlement settlement) {
        session.services.scheduler.spend(deliveries.size());
        if (settlement == Settlement.REJECT) {
            deliveries.sort(Comparator.comparingInt(
                    delivery -> delivery.entry == null ? 0 : delivery.queue.rejectionOrder(delivery.entry)));
        }
        for (int i = 0; i < deliveries.size(); i++) {
            UnsettledDelivery delivery = deliveries.get(i);
            MessageQueue queue = delivery.queue;
            Entry entry = delivery.entry;
            if (entry == null) {
                if (delivery.subscription != null) {
                    delivery.subscription.timedOut--;
                    queue.wake(delivery.subscription);
                }
                continue;
            }
            switch (settlement) {
                case ACKNOWLEDGE -> {
                    queue.acknowledge(entry);
                    session.traffic().count(Traffic.Event.ACK);
                }
                case REJECT -> queue.reject(entry, false);
                case REJECT_AS_FAILED -> queue.reject(entry, true);
                case REQUEUE -> queue.requeue(entry, false);
                case REQUEUE_AS_FAILED -> queue.requeue(entry, true);
            }
            releasePrefetch(delivery);
        }
        unacknowledged.finish(deliveries);
        awaitingPrefetch.serveSoon();
    }

    private void releasePrefetch(UnsettledDelivery delivery) {
        delivery.entry = null;
        QueueSubscription subscription = delivery.subscription;
        if (subscription != null) {
            subscription.outstanding--;
            outstanding -= subscription.sharesPrefetch ? 1 : 0;
        }
        delivery.queue.settledBy(subscription);
    }

    /**
     * Requeues the deliveries that have passed the consumer time-out. Their tags stay valid, and their consumer gets
     * nothing more until it has settled them.
     */
    private void recallOverdue() {
        long nowMillis = session.services.timers.nowMillis();
        long nextMillis = Entry.NEVER;
        Set<@Nullable String> late = new LinkedHashSet<>();
        for (UnsettledDelivery delivery : unacknowledged.all()) {
            Entry entry = delivery.entry;
            QueueSubscription subscription = delivery.subscription;
            if (entry != null && delivery.timeoutAtMillis > nowMillis) {
                nextMillis = Math.min(nextMillis, delivery.timeoutAtMillis);
            } else if (entry != null) {
                delivery.queue.requeue(entry, false);
                if (subscription != null) {
                    subscription.timedOut++;
                }
                releasePrefetch(delivery);
                late.add(
                        subscription != null && subscriptions.get(subscription.tag()) == subscription
                                ? subscription.tag()
                                : null);
            }
        }
        // A long list is searched less often: at most once in a millisecond for each thousand deliveries.
        timeout.armAt(Math.max(nextMillis, nowMillis + unacknowledged.all().size() / 1000));
        for (String tag : late) {
            BrokerException why = ReplyCode.PRECONDITION_FAILED.because(
                    "delivery acknowledgement on channel " + session.number() + " timed out");
            if (session.client().sessions.contains(session) && !session.listener.timedOut(tag, why)) {
                session.client().disconnect(why);
            }
        }
    }

    private MessageQueue readable(String name) {
        session.client().access.checkQueue(Access.Right.READ, name);
        return session.vhost.queues().get(name, session.client());
    }

    private Resource resource(MessageQueue queue) {
        return session.vhost.queueResource(queue.name());
    }
}
