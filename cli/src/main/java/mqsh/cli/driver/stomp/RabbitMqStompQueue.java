package mqsh.cli.driver.stomp;

import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import org.jspecify.annotations.Nullable;

/** A queue of RabbitMQ's, or of the embedded broker's. */
final class RabbitMqStompQueue implements StompQueue {
    private final RabbitMqStompDialect dialect;
    private final ReadRequest request;
    private final String name;
    private final RabbitMqLookup queue;
    private final ApiInspector.@Nullable QueueFacts facts;
    private final StompQueueProbe.Kind kind;
    private final Frame subscribe;
    private final boolean getsAmqpProperties;
    private Optional<HeaderPreview> preview = Optional.empty();
    private boolean depthWasAsked;

    RabbitMqStompQueue(RabbitMqStompDialect dialect, ReadRequest request) {
        this.dialect = dialect;
        this.request = request;
        this.subscribe = dialect.subscribing(dialect.path(request.from()), request);
        this.name = dialect.canonical(request.from()).name();
        this.queue = dialect.lookUp(name);
        this.facts = queue.facts();
        this.kind = queue.kind();
        this.getsAmqpProperties = dialect.sendsAmqpProperties()
                && request.preserves()
                && !request.options().has(DriverOption.LOSSY);
        subscribe.headers().put("ack", "client-individual");
        if (getsAmqpProperties) {
            subscribe.headers().put(MessageHeaders.AMQP_PROPERTIES, "true");
        }
        if (request.span() == ReadRequest.Span.WATCH) {
            subscribe.headers().put("x-priority", String.valueOf(Byte.MAX_VALUE));
        }
        switch (kind) {
            case MISSING -> throw dialect.broker.missingQueue(name);
            case STREAM -> throw dialect.broker.cannot("read the stream '" + name + "'. Use amqp://");
            case UNKNOWN -> requireLasting();
            case AUTO_DELETE, LASTING -> {}
        }
        if (facts != null && !queue.isClassic() && !queue.servesEveryConsumer() && !request.force()) {
            throw dialect.broker.cannot(
                    "read " + request.from() + " beside its application: it is a quorum queue with a "
                            + "single active consumer. Stop the application, and add --force");
        }
    }

    private void requireLasting() {
        if (request.force()) {
            return;
        }
        if (request.from() instanceof Destination.Path || !dialect.translatesToAmqp()) {
            throw new RefusedException(
                            "reading an auto-delete queue over STOMP deletes it, and the broker does not tell whether "
                                    + request.from() + " is one: " + queue.obstacle())
                    .and("Use amqp://, or if it is not, add --force");
        }
        subscribe.headers().put(Frame.DESTINATION, new StompQueueProbe(dialect, name).declaringPath(request.notices()));
    }

    @Override
    public SourceFacts facts() {
        Set<SourceFacts.Hazard> hazards = facts == null ? new HashSet<>() : facts.requeueHazards();
        if (kind == StompQueueProbe.Kind.AUTO_DELETE) {
            hazards.add(SourceFacts.Hazard.DELETED_ON_LEAVING);
        }
        boolean known = request.mode().filtered() && (facts != null || queue.isClassic());
        return new SourceFacts(known ? attempts() : null, hazards, queue.obstacle());
    }

    @Override
    public AllowedAttempts attempts() {
        RabbitMqVersion version = dialect.translatesToAmqp() ? dialect.version() : RabbitMqVersion.UNKNOWN;
        if (facts != null) {
            return DeliveryCounts.attempts(facts.lowest(QueueSettings::deliveryLimit), version);
        }
        return queue.isClassic() ? AllowedAttempts.UNLIMITED : DeliveryCounts.assumed(version);
    }

    @Override
    public void requireWholeMessages() {
        preview = queue.previewHeaders(request);
    }

    @Override
    public Message admit(Frame frame, Message message, StompSubscription subscription) {
        preview.ifPresent(seen -> seen.requirePreviewed(message, QueueSource.isRedelivered(frame)));
        String exact = getsAmqpProperties ? frame.header(MessageHeaders.AMQP_PROPERTIES) : null;
        return exact == null
                ? message
                : message.withProperties(
                        MessageProperties.decodeLeniently(Base64.getDecoder().decode(exact)));
    }

    @Override
    public StompSubscription subscribe(StompClientConnection connection) {
        return dialect.subscription(connection, request, subscribe, queue);
    }

    @Override
    public UsedAttempts usedAttempts(Frame frame, Delivery delivery) {
        return DeliveryCounts.usedAttempts(delivery, dialect.version());
    }

    @Override
    public OptionalLong depth() {
        if (preview.isPresent()) {
            return OptionalLong.of(preview.get().size());
        }
        boolean current = queue.isCurrent() || (depthWasAsked && facts != null);
        depthWasAsked = true;
        return current ? queue.reportedReady() : OptionalLong.empty();
    }

    /**
     * Without a current count, a queue is empty if it answers a request and sends nothing to a consumer with room. With
     * a single active consumer that proves nothing, so the API's count is used.
     */
    @Override
    public OptionalLong waiting(StompSubscription subscription) {
        if (queue.isCurrent()) {
            return queue.reportedReady();
        }
        if (!(subscription instanceof ReplacingSubscription own)) {
            return OptionalLong.empty();
        }
        if (!own.isIdleAfterAskingTheQueue()) {
            return OptionalLong.of(1);
        }
        return own.hasDelivered() || queue.servesEveryConsumer() ? OptionalLong.of(0) : queue.reportedReady();
    }

    @Override
    public OptionalLong otherConsumers(StompSubscription subscription) {
        return subscription instanceof ReplacingSubscription own ? queue.otherConsumers(own) : OptionalLong.empty();
    }
}
