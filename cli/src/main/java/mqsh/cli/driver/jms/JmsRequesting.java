package mqsh.cli.driver.jms;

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
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Answers carry the request's correlation id or its message id, and the second is known only once it is sent. */
record JmsRequesting(JmsReading reading) implements Requesting {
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
        // It selects nothing, and shows that the queue can be read before a request is sent that names it.
        Source standIn = reading.read(
                answers, Selectors.correlatedWithAny(List.of(UUID.randomUUID().toString()), selector));
        return new Replies(replyTo.name(), true, standIn, ids -> {
            standIn.close();
            return reading.read(answers, Selectors.correlatedWithAny(ids, selector));
        });
    }

    /** Whatever comes there is an answer. */
    private Replies onTemporaryQueue(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        Session session = lease.newSession(Session.AUTO_ACKNOWLEDGE);
        TemporaryQueue queue = session.createTemporaryQueue();
        lease.own(queue::delete);
        FromJms mapping = new FromJms(reading.vendor(), request.withFrom(new Destination.Queue(queue.getQueueName())));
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
