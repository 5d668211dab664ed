package mqsh.broker.session;

import mqsh.broker.access.Access;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.Traffic;
import mqsh.broker.vhost.Enqueuer;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Envelope;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import mqsh.model.account.User;
import mqsh.model.policy.QueueSettings;
import mqsh.routing.RoutingResult;
import mqsh.store.MessageStore;

/** The publishing side of a session. */
public final class SessionPublisher {
    private final ClientSession session;
    private final VirtualHost vhost;
    private final Faults faults;
    private final DelayedPublishes held;

    private long refusedLate;

    SessionPublisher(ClientSession session) {
        this.session = session;
        this.vhost = session.vhost;
        this.faults = session.registry.faults;
        this.held = new DelayedPublishes(session.registry);
    }

    /**
     * In a transaction, or when a fault delays the publish, the real outcome is not known yet, and this returns
     * {@code ROUTED}.
     */
    public PublishOutcome publish(Message message, boolean mandatory) {
        Envelope envelope = admit(message);
        return faults.affectsPublishes() || !held.isEmpty()
                ? publishWithFaults(envelope, mandatory)
                : publish(envelope, mandatory, false);
    }

    /** How many publishes were reported as routed while a fault delayed them, and were then rejected by a queue. */
    public long refusedLate() {
        return refusedLate;
    }

    /** Runs the action once no earlier publish is held back. */
    void afterHeld(Runnable action) {
        if (held.isEmpty()) {
            action.run();
        } else {
            held.add(0, 0, action);
        }
    }

    void releaseHeld() {
        held.releaseAll();
    }

    private PublishOutcome publishWithFaults(Envelope envelope, boolean mandatory) {
        Message message = envelope.message();
        if (faults.consumeRule(Faults.Kind.NACK, message) != null) {
            if (session.transaction != null) {
                session.transaction.publish(envelope, 0, () -> PublishOutcome.REFUSED);
                return PublishOutcome.ROUTED;
            }
            afterHeld(() -> session.confirms.published(false, 0));
            return PublishOutcome.REFUSED;
        }
        boolean twice = faults.consumeRule(Faults.Kind.DUPLICATE, message) != null;
        Faults.Rule delay = session.transaction == null ? faults.consumeRule(Faults.Kind.DELAY, message) : null;
        if (delay == null && held.isEmpty()) {
            return publish(envelope, mandatory, twice);
        }
        held.add(
                delay == null ? 0 : delay.delayMillis(),
                MessageStore.weight(
                        envelope,
                        vhost.enqueuer
                                .route(message.exchange(), envelope)
                                .queues()
                                .size()),
                () -> refusedLate += publish(envelope, mandatory, twice) == PublishOutcome.REFUSED ? 1 : 0);
        return PublishOutcome.ROUTED;
    }

    private PublishOutcome publish(Envelope envelope, boolean mandatory, boolean twice) {
        Message message = envelope.message();
        long syncPointBefore = session.services.store.syncPoint();
        RoutingResult route = session.listener.routeOwn(envelope, vhost.enqueuer.route(message.exchange(), envelope));
        session.firehose.published(session, envelope, route.queues());
        if (session.transaction != null) {
            session.transaction.publish(
                    envelope, route.queues().size(), () -> deliver(envelope, route, mandatory, twice));
            return PublishOutcome.ROUTED;
        }
        PublishOutcome outcome = deliver(envelope, route, mandatory, twice);
        long syncPoint = session.services.store.syncPoint();
        session.confirms.published(outcome != PublishOutcome.REFUSED, syncPoint == syncPointBefore ? 0 : syncPoint);
        return outcome;
    }

    private PublishOutcome deliver(Envelope envelope, RoutingResult route, boolean mandatory, boolean twice) {
        vhost.taps().show(envelope.message().exchange(), envelope);
        PublishOutcome outcome = vhost.enqueuer.deliver(envelope, route);
        if (twice) {
            vhost.enqueuer.publish(envelope);
        }
        session.traffic().count(Traffic.Event.PUBLISH);
        if (session.isConfirming() && outcome != PublishOutcome.REFUSED) {
            session.traffic().count(Traffic.Event.CONFIRM);
        }
        if (outcome == PublishOutcome.UNROUTABLE) {
            session.traffic().count(mandatory ? Traffic.Event.RETURN_UNROUTABLE : Traffic.Event.DROP_UNROUTABLE);
        }
        if (mandatory && outcome == PublishOutcome.UNROUTABLE) {
            session.listener.returned(envelope.message());
        }
        return outcome;
    }

    private Envelope admit(Message message) {
        session.services.limits.checkMessageSize(message.body().length);
        if (!session.services.store.hasDiskFor(message.body().length)) {
            throw ReplyCode.RESOURCE_ERROR.because(
                    "the disk has no room for a message of " + message.body().length + " bytes");
        }
        Declarations.checkWritable(session.client(), message.exchange());
        if (!Utf8.fitsShortString(message.routingKey())) {
            throw ReplyCode.PRECONDITION_FAILED.because("a routing key may be at most 255 bytes long");
        }
        session.client().checkTopic(Access.Right.WRITE, message.exchange(), message.routingKey());
        checkUserId(message.properties());
        try {
            return Envelope.of(session.directReplies.addressed(withPlainExpiration(message)));
        } catch (InvalidValueException e) {
            throw ReplyCode.PRECONDITION_FAILED.because("invalid message: " + e.getMessage());
        }
    }

    /** RabbitMQ delivers an expiration as the number that it read, without a sign or leading zeros. */
    private static Message withPlainExpiration(Message message) {
        long ttlMillis = Enqueuer.ttlMillis(message.properties());
        return ttlMillis == QueueSettings.UNLIMITED
                        || Long.toString(ttlMillis).equals(message.properties().text(Property.EXPIRATION))
                ? message
                : message.withProperties(
                        message.properties().with(Property.EXPIRATION, FieldValue.of(Long.toString(ttlMillis))));
    }

    private void checkUserId(MessageProperties properties) {
        User user = session.client().user();
        if (properties.has(Property.USER_ID)
                && !user.name().equals(properties.text(Property.USER_ID))
                && !user.tags().contains("impersonator")) {
            throw ReplyCode.PRECONDITION_FAILED
                    .because("user_id property set to '" + properties.get(Property.USER_ID)
                            + "' but authenticated user was '" + user.name() + "'")
                    .as(BrokerException.Detail.FOREIGN_USER_ID);
        }
    }
}
