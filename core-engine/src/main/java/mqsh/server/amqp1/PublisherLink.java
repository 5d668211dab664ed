package mqsh.server.amqp1;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.SessionListener;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.queue.MessageQueue;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/** A link to a queue, to an exchange, or to wherever each message's {@code to} says. */
final class PublisherLink extends IncomingLink implements SessionListener {
    private final PublishOutcomes outcomes = new PublishOutcomes(session.flow);
    private @Nullable ClientSession channel;
    private Addresses.@Nullable Route route;
    private @Nullable MessageQueue queue;

    /** A publisher mostly repeats its sections, so equal ones are not converted again, and the messages share them. */
    private byte @Nullable [] lastSections;

    private MessageOutline outline = MessageOutline.EMPTY;
    private MessageProperties properties = MessageProperties.NONE;

    PublisherLink(LinkSession session, Attach asked) {
        super(session, asked);
    }

    @Override
    void open(Amqp1Frame frame) {
        Terminus terminus = asked.getTarget();
        Target target = terminus instanceof Target given ? given.copy() : new Target();
        if (target.isDynamic()) {
            target.setAddress(Addresses.ofQueue(
                    declareDynamicQueue(target.getCapabilities()).name()));
        }
        if (target.getAddress() != null) {
            route = Addresses.parse(target.getAddress());
            if (route == null) {
                throw Amqp1Refusal.ofLink(
                        AmqpError.INVALID_FIELD,
                        "Attach refused: '" + target.getAddress()
                                + "' is neither /queues/NAME nor /exchanges/NAME/KEY");
            }
            queue = route.isQueue() ? client.vhost().queues().find(route.key()) : null;
            if (route.isQueue() && queue == null) {
                throw client.vhost().queueResource(route.key()).notFound();
            }
            client.declarations().checkWritable(route.exchange());
        }
        channel = session.connection.openChannel(this);
        channel.selectConfirms();
        accept(answeringAttach().setTarget(target));
    }

    @Override
    void received(int id, boolean settled, MessageOutline.Cut message) {
        ParkedMessages parked = session.connection.parked;
        if (parked.isNeeded()) {
            parked.add(
                    this,
                    message.outline().length + message.body().length,
                    settled,
                    () -> publish(id, settled, message));
        } else {
            publish(id, settled, message);
        }
    }

    private void publish(int id, boolean settled, MessageOutline.Cut cut) {
        if (!Arrays.equals(cut.outline(), lastSections)) {
            convert(cut.outline());
        }
        if (outline.hasEncodedBody() && cut.body().length == 0) {
            throw new InvalidValueException("it has no body");
        }
        try {
            Addresses.Route to = route != null ? route : addressed();
            if (queue != null && queue.isDeleted()) {
                throw Amqp1Refusal.ofLink(AmqpError.RESOURCE_DELETED, "queue '" + queue.name() + "' was deleted");
            }
            Message message = new Message(to.exchange(), to.key(), properties, cut.body());
            ClientSession publishing = requireNonNull(channel);
            if (publishing.publisher().publish(message, !settled) == PublishOutcome.REFUSED) {
                outcomes.refused(fullQueue(message));
            }
            outcomes.expect(id, settled);
        } catch (BrokerException why) {
            if (Amqp1Refusal.lacksPermission(why)) {
                throw why;
            }
            refuse(
                    id,
                    settled,
                    why.is(BrokerException.Detail.FOREIGN_USER_ID)
                            ? Amqp1Refusal.ofLink(AmqpError.UNAUTHORIZED_ACCESS, why.getMessage())
                            : Amqp1Refusal.of(why));
        } catch (Amqp1Refusal refusal) {
            refuse(id, settled, refusal);
        }
        replenish((long) cut.outline().length + cut.body().length);
    }

    private void convert(byte[] sections) {
        lastSections = null;
        outline = MessageOutline.parse(sections);
        checkAnnotations();
        properties = KeptSections.attach(FromSections.of(outline, Mapping.BROKER), sections, outline);
        if (!properties.has(Property.USER_ID)
                && !FromSections.field(outline, "user-id").isNull()) {
            throw Amqp1Refusal.ofLink(
                    AmqpError.UNAUTHORIZED_ACCESS, "the user-id is not that of the authenticated user");
        }
        lastSections = sections;
    }

    private void checkAnnotations() {
        outline.get(MessageSection.ANNOTATIONS).entries().forEach((name, value) -> {
            if (!name.startsWith("x-")) {
                throw new InvalidValueException(
                        "the annotation key '" + name + "' is reserved, as it does not begin with x-");
            } else if (name.equals(Mapping.CC) && !value.isList()) {
                throw Amqp1Refusal.ofLink(
                        AmqpError.INVALID_FIELD, "the annotation x-cc must be a list of routing keys");
            }
        });
    }

    private Addresses.Route addressed() {
        String to = FromSections.field(outline, "to").text();
        Addresses.Route parsed = to == null ? null : Addresses.parse(to);
        if (parsed == null) {
            throw Amqp1Refusal.ofLink(
                    AmqpError.PRECONDITION_FAILED,
                    to == null
                            ? "anonymous terminus requires 'to' address to be set"
                            : "bad 'to' address string: " + to);
        }
        return parsed;
    }

    /** Refuses a message. A link without an address of its own stays attached; any other link is detached. */
    private void refuse(int id, boolean settled, Amqp1Refusal refusal) {
        boolean unauthorized = refusal.error.getCondition().equals(AmqpError.UNAUTHORIZED_ACCESS);
        if (route == null && !settled && !unauthorized) {
            outcomes.send(id, id, new Rejected(refusal.error));
            return;
        }
        if (!settled && !unauthorized) {
            outcomes.send(id, id, Released.getInstance());
        }
        throw refusal;
    }

    /** The name of the full queue that refused the message. Null if an injected fault refused it. */
    private @Nullable String fullQueue(Message message) {
        return client.vhost().enqueuer.route(message.exchange(), Envelope.of(message)).queues().stream()
                .filter(name -> client.vhost().enqueuer.isFull(name, message.body().length))
                .findFirst()
                .orElse(null);
    }

    @Override
    void release() {
        session.connection.parked.forget(this);
        if (channel != null) {
            channel.close();
        }
    }

    @Override
    public void returned(Message message) {
        outcomes.unroutable(requireNonNull(channel).unconfirmed());
    }

    @Override
    public void confirmed(long first, long last, boolean accepted) {
        outcomes.confirmed(last, accepted);
    }

    @Override
    public boolean hasRoom() {
        return false;
    }

    @Override
    public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {}
}
