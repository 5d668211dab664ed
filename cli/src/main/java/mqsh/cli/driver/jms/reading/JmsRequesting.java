package mqsh.cli.driver.jms.reading;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Listens for replies. A reply carries the request's correlation id or its JMSMessageID, which is known only after
 * sending.
 */
public record JmsRequesting(JmsReading reading) implements Requesting {
    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        String selector = SelectorText.given(request);
        if (replyTo == null) {
            return reading.pool().open(null, lease -> onTemporaryQueue(lease, request, selector));
        }
        ReadRequest answers = request.withFrom(replyTo);
        if (!replyTo.holdsMessages()) {
            return new Replies("topic://" + replyTo.name(), true, reading.read(answers, selector));
        }
        // This consumer matches no message. It proves that the reply queue can be read before the request is sent.
        Source standIn = reading.read(
                answers,
                JmsSelectors.correlatedWithAny(List.of(UUID.randomUUID().toString()), selector));
        return new Replies(replyTo.name(), true, standIn, ids -> {
            standIn.close();
            return reading.read(answers, JmsSelectors.correlatedWithAny(ids, selector));
        });
    }

    /** Every message on a temporary queue is a reply, so it needs no correlation id. */
    private Replies onTemporaryQueue(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        Session session = lease.newSession(Session.AUTO_ACKNOWLEDGE);
        TemporaryQueue queue = session.createTemporaryQueue();
        lease.own(queue::delete);
        FromJms mapping = reading.vendor().fromJms(request.withFrom(new Destination.Queue(queue.getQueueName())));
        return new Replies(
                FromJms.address(queue),
                false,
                new ListenerSource(lease, mapping, lease.own(session.createConsumer(queue, selector))));
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        Optional<Destination> to = Optional.ofNullable(
                        request.message().properties().text(Property.REPLY_TO))
                .map(Destination::parse);
        to.filter(Destination::holdsMessages)
                .ifPresent(queue -> reading.vendor().destinations().expectReplyTo(queue.name()));
        return to;
    }
}
