package mqsh.cli.driver.jms;

import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DurableSubscriptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Chooses and opens the source for what a command wants to read. */
final class JmsReading implements Reading, Requesting {
    /** From this many wanted messages on, a consumer fetches ahead. What it does not use goes back unmarked. */
    private static final long BULK = 1000;

    private interface Opening<T> {
        T on(Lease lease) throws Exception;
    }

    private final Broker broker;
    private final Vendor vendor;
    private final ConnectionPool pool;

    JmsReading(Broker broker, Vendor vendor, ConnectionPool pool) {
        this.broker = broker;
        this.vendor = vendor;
        this.pool = pool;
    }

    @Override
    public Source read(ReadRequest request) {
        String selector = request.options().value(DriverOption.SELECTOR).orElse(null);
        if (selector != null && selector.isBlank()) {
            throw Failure.usage("--selector is empty, which would select every message. Give one, or leave it out");
        }
        return read(request, selector);
    }

    private Source read(ReadRequest request, @Nullable String selector) {
        if (request.from() instanceof Destination.Exchange) {
            throw JmsBroker.noExchanges(vendor);
        }
        Optional<DurableSubscriptions.Id> durable = Durables.wanted(request);
        if (request.from().holdsMessages()) {
            return request.mode().takes() ? take(request, selector) : browse(request, selector);
        }
        durable.ifPresent(id -> Durables.requireHarmless(broker, vendor, id, request, selector));
        return open(
                new ConnectionPool.Profile(
                        true, durable.map(DurableSubscriptions.Id::clientId).orElse(null)),
                lease -> {
                    Taking taking = durable.isPresent() ? Taking.carefully(vendor, lease) : Taking.atOnce(lease);
                    Topic topic = vendor.dialect()
                            .topic(taking.session(), request.from().name());
                    MessageConsumer consumer = durable.isPresent()
                            ? taking.session()
                                    .createDurableSubscriber(
                                            topic, durable.get().name(), selector, false)
                            : taking.session().createConsumer(topic, selector);
                    return new ConsumerSource(vendor, lease, request, taking, consumer, null);
                });
    }

    private Source browse(ReadRequest request, @Nullable String selector) {
        return open(ConnectionPool.Profile.USUAL, lease -> {
            Queue queue = vendor.queueToRead(lease, request);
            Backlog backlog =
                    request.span() == ReadRequest.Span.BACKLOG ? vendor.backlog(lease, queue, request, selector) : null;
            return new BrowserSource(
                    vendor, lease, request, queue, backlog == null ? selector : backlog.selector(), backlog);
        });
    }

    private Source take(ReadRequest request, @Nullable String selector) {
        if (request.mode().filtered() && vendor.individualAcknowledgement().isEmpty()) {
            throw broker.cannot("take some messages and leave those before them. Use --selector in place of --where");
        }
        boolean ofBacklog = request.span() == ReadRequest.Span.BACKLOG;
        return open(new ConnectionPool.Profile(request.limit() >= BULK, null), lease -> {
            Queue queue = vendor.queueToRead(lease, request);
            Backlog backlog = ofBacklog ? vendor.backlog(lease, queue, request, selector) : null;
            BacklogEnd end = backlog == null ? null : new BacklogEnd(backlog, request);
            Taking taking = Taking.carefully(vendor, lease);
            MessageConsumer consumer =
                    taking.session().createConsumer(queue, backlog == null ? selector : backlog.selector());
            return new ConsumerSource(vendor, lease, request, taking, consumer, end);
        });
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        if (replyTo != null) {
            return shared(request, replyTo, null);
        }
        // Whatever comes to a temporary queue is an answer; many services correlate by a message id that is not known
        // yet.
        return open(ConnectionPool.Profile.USUAL, lease -> {
            Taking taking = Taking.atOnce(lease);
            TemporaryQueue queue = taking.session().createTemporaryQueue();
            ReadRequest answers = request.withFrom(new Destination.Queue(queue.getQueueName()));
            MessageConsumer consumer = taking.session()
                    .createConsumer(
                            queue,
                            request.options().value(DriverOption.SELECTOR).orElse(null));
            return new Replies(
                    FromJms.address(queue), false, new ConsumerSource(vendor, lease, answers, taking, consumer, null));
        });
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo, String correlationId) {
        return replyTo == null
                ? listenForReplies(request, null)
                : shared(
                        request,
                        replyTo,
                        "JMSCorrelationID = '" + correlationId.replace("'", "''") + "'"
                                + request.options()
                                        .value(DriverOption.SELECTOR)
                                        .map(more -> " AND (" + more + ")")
                                        .orElse(""));
    }

    private Replies shared(ReadRequest request, Destination replyTo, @Nullable String selector) {
        return new Replies(
                replyTo.holdsMessages() ? replyTo.name() : "topic://" + replyTo.name(),
                true,
                read(request.withFrom(replyTo), selector));
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .map(Destination::parse);
    }

    private <T> T open(ConnectionPool.Profile profile, Opening<T> opening) {
        Lease lease = pool.borrow(profile);
        try {
            return lease.call(() -> opening.on(lease));
        } catch (Failure failure) {
            lease.close();
            throw failure;
        }
    }
}
