package mqsh.broker;

import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.User;
import mqsh.model.Utf8;

/** The publishing side of a session. */
public final class Outbox {
    private final Session session;
    private final VirtualHost vhost;

    Outbox(Session session) {
        this.session = session;
        this.vhost = session.vhost;
    }

    /** In a transaction nothing is known yet, and the outcome is {@code ROUTED}. */
    public Outcome publish(Message message, boolean mandatory) {
        Envelope envelope = admit(message);
        long syncPointBefore = session.broker.store.syncPoint();
        List<String> queues = vhost.postOffice.route(message.exchange(), envelope);
        vhost.firehose.published(session, envelope, queues);
        if (session.transaction != null) {
            session.transaction.publish(envelope, () -> deliver(envelope, queues, mandatory));
            return Outcome.ROUTED;
        }
        Outcome outcome = deliver(envelope, queues, mandatory);
        long syncPoint = session.broker.store.syncPoint();
        session.confirms.published(outcome != Outcome.REFUSED, syncPoint == syncPointBefore ? 0 : syncPoint);
        return outcome;
    }

    private Outcome deliver(Envelope envelope, List<String> queues, boolean mandatory) {
        Outcome outcome = vhost.postOffice.deliver(envelope, queues, false);
        session.traffic().count(Traffic.Event.PUBLISH);
        if (outcome == Outcome.UNROUTABLE) {
            session.traffic().count(mandatory ? Traffic.Event.RETURN_UNROUTABLE : Traffic.Event.DROP_UNROUTABLE);
        }
        if (mandatory && outcome == Outcome.UNROUTABLE) {
            session.listener.returned(envelope.message());
        }
        return outcome;
    }

    private Envelope admit(Message message) {
        session.broker.limits().checkMessageSize(message.body().length);
        session.client().access.checkExchange(Access.Right.WRITE, message.exchange());
        if (vhost.exchanges().get(message.exchange()).internal()) {
            throw ReplyCode.ACCESS_REFUSED.because(
                    "cannot publish to internal " + vhost.exchangeResource(message.exchange()));
        }
        if (!Utf8.fitsShortString(message.routingKey())) {
            throw ReplyCode.PRECONDITION_FAILED.because("a routing key may be at most 255 bytes long");
        }
        session.broker
                .users()
                .topics()
                .check(session.client(), Access.Right.WRITE, message.exchange(), message.routingKey());
        checkUserId(message.properties());
        PostOffice.ttlMillis(message.properties());
        try {
            return Envelope.of(session.directReplies.addressed(message));
        } catch (InvalidValueException e) {
            throw ReplyCode.PRECONDITION_FAILED.because("invalid message: " + e.getMessage());
        }
    }

    private void checkUserId(MessageProperties properties) {
        User user = session.client().user();
        if (properties.has(Property.USER_ID)
                && !user.name().equals(properties.text(Property.USER_ID))
                && !user.tags().contains("impersonator")) {
            throw ReplyCode.PRECONDITION_FAILED.because("user_id property set to '" + properties.get(Property.USER_ID)
                    + "' but authenticated user was '" + user.name() + "'");
        }
    }
}
