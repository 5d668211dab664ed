package mqsh.server.amqp1;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SessionFlow;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.ConsumeRequest;
import mqsh.broker.session.QueueSubscription;
import mqsh.broker.session.SessionConsumers;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Settlement;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueType.Feature;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import mqsh.server.net.BrokerLoop;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the broker delivers from a queue. Link credit, and not a prefetch, limits the deliveries. */
final class ConsumerLink extends AttachedLink implements SessionListener {
    private static final String VOLATILE_QUEUE = "rabbitmq:volatile-queue";
    private static final int DRAIN_CHECK_MILLIS = 5;
    private static final int ACTIVE_CHECK_MILLIS = 200;

    private final DeliveryEncoder encoder = new DeliveryEncoder();
    private final Scheduler scheduler = session.connection.loop.broker().scheduler();
    private final Job review = new Job(scheduler, this::review);
    private @Nullable ClientSession channel;
    private @Nullable QueueSubscription subscription;
    private StreamFilters filters = StreamFilters.NONE;
    private boolean draining;
    private final Set<Integer> pendingReviews = new HashSet<>();
    private @Nullable Boolean toldActive;

    ConsumerLink(LinkSession session, Attach asked) {
        super(session, asked);
    }

    @Override
    void open(Amqp1Frame frame) {
        Source source =
                asked.getSource() == null ? new Source() : asked.getSource().copy();
        String name = queueOf(source);
        MessageQueue queue = client.vhost().queues().find(name);
        if (queue == null && !name.equals(Client.DIRECT_REPLY_TO)) {
            throw client.vhost().queueResource(name).notFound();
        }
        boolean stream = queue != null && queue.definition().isStream();
        filters = stream ? StreamFilters.of(frame, client.vhost().services.timers::wallMillis) : StreamFilters.NONE;
        channel = session.connection.openChannel(this);
        SessionConsumers consumers = channel.consumers();
        consumers.setPrefetch(Integer.MAX_VALUE, false);
        consumers.consume(
                new ConsumeRequest(name, asked.getName(), isSettledBySender() && !stream, false, arguments()));
        subscription = consumers.subscriptions().iterator().next();
        if (source.isDynamic()) {
            source.setAddress(Addresses.ofQueue(subscription.queue().name()));
        }
        source.setFilter(filters.inEffect(source.getFilter()))
                .setDistributionMode(Symbol.valueOf(stream ? "copy" : "move"))
                .setDefaultOutcome(Released.getInstance())
                .setOutcomes(
                        Accepted.DESCRIPTOR_SYMBOL,
                        Rejected.DESCRIPTOR_SYMBOL,
                        Released.DESCRIPTOR_SYMBOL,
                        Modified.DESCRIPTOR_SYMBOL);
        answer(answeringAttach()
                .setSource(source)
                .setSenderSettleMode(isSettledBySender() ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED));
    }

    private String queueOf(Source source) {
        if (source.isDynamic()) {
            return offers(source.getCapabilities(), VOLATILE_QUEUE) && isSettledBySender()
                    ? Client.DIRECT_REPLY_TO
                    : declareDynamicQueue(source.getCapabilities()).name();
        }
        Addresses.Route route = source.getAddress() == null ? null : Addresses.parse(source.getAddress());
        if (route == null || !route.isQueue()) {
            throw Amqp1Refusal.ofLink(
                    AmqpError.INVALID_FIELD, "Attach refused: '" + source.getAddress() + "' is not /queues/NAME");
        }
        return route.key();
    }

    private FieldTable arguments() {
        FieldTable.Builder arguments = filters.arguments().toBuilder();
        Map<Symbol, Object> given = requireNonNullElse(asked.getProperties(), Map.of());
        for (String name : List.of("priority", "consumer-timeout")) {
            if (given.get(Symbol.valueOf("rabbitmq:" + name)) instanceof Number number) {
                arguments.put("x-" + name, number.longValue());
            }
        }
        return arguments.build();
    }

    @Override
    void flow(Flow given) {
        if (given.hasLinkCredit()) {
            credit = SessionFlow.credit(given, deliveryCount);
            draining = given.getDrain();
        }
        tellActivity();
        resume();
        if (given.getEcho() && !draining) {
            subscription().queue().dispatch();
            report(state());
        }
    }

    @Override
    void resume() {
        if (!isClosed() && subscription != null) {
            subscription.queue().wake(subscription);
            if (draining) {
                review.schedule();
            }
        }
    }

    void settle(long tag, Settlement settlement, FieldTable annotations) {
        SessionConsumers consumers = requireNonNull(channel).consumers();
        if (!annotations.isEmpty() && queueHas(Feature.ANNOTATES_RETURNED)) {
            consumers.annotate(tag, annotations);
        }
        consumers.settle(tag, false, settlement);
    }

    /** A drain ends when the credit is used, or the queue has no more for this link. */
    private void review() {
        if (isClosed()) {
            return;
        }
        tellActivity();
        if (!draining) {
            return;
        }
        QueueSubscription consumer = subscription();
        consumer.queue().dispatch();
        if (credit > 0 && !consumer.isTimedOut() && consumer.queue().hasMoreFor(consumer)) {
            reviewIn(DRAIN_CHECK_MILLIS);
        } else if (!isClosed()) {
            draining = false;
            deliveryCount += (int) credit;
            credit = 0;
            report(state().setDrain(true));
        }
    }

    /** A quorum queue tells a link whether it is active, which with a single active consumer can change at any time. */
    private void tellActivity() {
        if (!draining && activityHasChanged()) {
            report(state());
        }
        if (subscription().queue().settings().singleActiveConsumer() && queueHas(Feature.REPORTS_ACTIVE_CONSUMER)) {
            reviewIn(ACTIVE_CHECK_MILLIS);
        }
    }

    private boolean activityHasChanged() {
        return queueHas(Feature.REPORTS_ACTIVE_CONSUMER)
                && !Objects.equals(toldActive, subscription().queue().isActive(subscription()));
    }

    private boolean queueHas(Feature feature) {
        return subscription != null && subscription.queue().type().has(feature);
    }

    /** Schedules a review by the real clock, because tests may stop the broker's. */
    @SuppressWarnings("FutureReturnValueIgnored") // A closed link ignores it.
    private void reviewIn(int millis) {
        if (pendingReviews.add(millis)) {
            BrokerLoop loop = session.connection.loop;
            Runnable due = () -> {
                pendingReviews.remove(millis);
                review.schedule();
                loop.endBatchSoon();
            };
            session.connection.socket.eventLoop().schedule(due, millis, MILLISECONDS);
        }
    }

    private void report(Flow state) {
        if (activityHasChanged()) {
            toldActive = subscription().queue().isActive(subscription());
            state.setProperties(Map.of(Symbol.valueOf("rabbitmq:active"), toldActive));
        }
        state.setAvailable(subscription().queue().counts().ready());
        session.flow.afterTransfers(handle, () -> session.flow.sendFlow(state));
    }

    private QueueSubscription subscription() {
        return requireNonNull(subscription);
    }

    @Override
    void release() {
        session.unsettled.forget(this);
        if (channel != null) {
            // Detaching a link requeues for free. Only the end of a session counts as a failed delivery.
            if (queueHas(Feature.COUNTS_FAILED_DELIVERIES) && !session.isEnded()) {
                channel.consumers().recover();
            }
            channel.close();
        }
    }

    @Override
    public boolean hasRoom() {
        return session.connection.outgoing.hasRoom();
    }

    @Override
    public boolean hasCredit() {
        return credit > 0 && !isClosed() && !session.isEnded() && session.flow.isOpen();
    }

    @Override
    public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {
        boolean wanted = filters.match(message);
        if (!subscription().autoAck() && (isSettledBySender() || !wanted)) {
            later(() -> settle(deliveryTag, Settlement.ACKNOWLEDGE, FieldTable.EMPTY));
        }
        if (!wanted) {
            return;
        }
        if (Boolean.FALSE.equals(toldActive)) {
            tellActivity();
        }
        Payload payload = encoder.encode(message, redelivered, subscription().failures());
        long limit = asked.getMaxMessageSize() == null
                ? 0
                : asked.getMaxMessageSize().longValue();
        if (limit > 0 && payload.size() > limit) {
            credit = 0;
            later(() -> session.end(new ErrorCondition(
                    LinkError.MESSAGE_SIZE_EXCEEDED,
                    "message size (" + payload.size() + " bytes) > maximum message size (" + limit + " bytes)")));
            return;
        }
        credit--;
        deliveryCount++;
        int id = session.flow.transfer(handle, isSettledBySender(), payload);
        if (!isSettledBySender()) {
            session.unsettled.add(id, this, deliveryTag);
        }
        if (draining && credit == 0) {
            review.schedule();
        }
    }

    @Override
    public void cancelled(String consumerTag) {
        later(() -> detach(true, new ErrorCondition(AmqpError.RESOURCE_DELETED, "the queue was deleted")));
    }

    /** The oldest deliveries are back in the queue. The link gets no more until the client has settled them. */
    @Override
    public boolean timedOut(@Nullable String consumerTag, BrokerException why) {
        List<Integer> ids = session.unsettled.idsOf(this);
        for (int id : ids.subList(0, Math.max(0, ids.size() - subscription().unsettled()))) {
            session.flow.send(
                    new Disposition().setRole(Role.SENDER).setFirst(id).setState(Released.getInstance()));
        }
        return true;
    }

    /** Defers work, because a listener must not call into the broker while the broker is calling it. */
    private void later(Runnable work) {
        scheduler.soon(() -> {
            if (!isClosed()) {
                work.run();
            }
        });
    }
}
