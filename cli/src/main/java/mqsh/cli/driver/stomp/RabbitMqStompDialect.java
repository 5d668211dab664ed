package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.UUID;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.rabbitmq.QueueRoom;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.version.RabbitMqVersion;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/** RabbitMQ. It gives a receipt for a message that reached no queue, so its management API or a probe is asked first. */
class RabbitMqStompDialect extends StompDialect {
    private final HostOrder apiHosts = new HostOrder();

    RabbitMqStompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        super(broker, connectedFrame);
    }

    final RabbitMqVersion version() {
        return RabbitMqVersion.parse(connectedFrame.productVersion());
    }

    /**
     * Up to 4.3, RabbitMQ translates STOMP into AMQP 0-9-1. Probing a queue and changing the prefetch both rely on
     * that.
     */
    final boolean translatesToAmqp() {
        return connectedFrame.productVersion().matches("(3\\.|4\\.[0-3]\\b).*");
    }

    @Override
    final Destination canonical(Destination given) {
        if (given instanceof Destination.Exchange exchange) {
            return exchange.name().isEmpty() ? new Destination.Queue(exchange.key()) : given;
        }
        String path = given.name();
        if (!(given instanceof Destination.Path)) {
            return given instanceof Destination.Queue ? new Destination.Queue(Paths.unescape(path)) : given;
        }
        if (path.startsWith(Paths.EXCHANGE)) {
            String[] parts = path.substring(Paths.EXCHANGE.length()).split("/", 2);
            return canonical(new Destination.Exchange(
                    Paths.unescape(parts[0]), parts.length > 1 ? Paths.unescape(parts[1]) : ""));
        }
        for (String prefix : List.of(Paths.EXISTING_QUEUE, Paths.REPLY_QUEUE)) {
            if (path.startsWith(prefix)) {
                return new Destination.Queue(Paths.unescape(path.substring(prefix.length())));
            }
        }
        return given;
    }

    @Override
    final boolean holdsMessages(Destination destination) {
        return canonical(destination) instanceof Destination.Queue;
    }

    /** A queue is written as {@code /amq/queue/NAME}, which does not create it. */
    @Override
    String path(Destination destination) {
        Destination place = canonical(destination);
        if (place instanceof Destination.Exchange exchange) {
            return Paths.of(exchange.name(), exchange.key());
        }
        if (place instanceof Destination.Path) {
            return place.name();
        }
        return (place instanceof Destination.Topic ? Paths.TOPIC : Paths.EXISTING_QUEUE) + Paths.escape(place.name());
    }

    @Override
    final FrameMapping mapping() {
        return new FrameMapping(broker) {
            @Override
            Message outgoing(Message message, PublishRequest request) {
                return request.isResend()
                        ? message.withProperties(DeliveryCounts.without(message.properties()))
                        : message;
            }

            @Override
            Message addressed(Destination given, MessageProperties properties, byte[] body) {
                Destination to = canonical(given);
                return to instanceof Destination.Exchange exchange
                        ? new Message(exchange.name(), exchange.key(), properties, body)
                        : new Message(
                                to instanceof Destination.Topic ? ExchangeDefinition.AMQ_TOPIC : "",
                                Paths.unescape(to.name()),
                                properties,
                                body);
            }
        };
    }

    @Override
    final StompRoute route(Destination given, PublishRequest request, Runnable flush) {
        Destination to = canonical(given);
        if (isTemporary(given)
                || (given instanceof Destination.Path && given.name().startsWith(Paths.REPLY_QUEUE))) {
            DestinationFacts.TEMPORARY.require(given, request);
            return new StompRoute(given, given.name(), true);
        }
        if (to instanceof Destination.Queue) {
            return toQueue(given, to, request, flush);
        }
        StompRoute route = plainRoute(to);
        if (to instanceof Destination.Topic) {
            return route;
        }
        DestinationFacts.unknown("over STOMP it cannot see which queues a message reaches, as it can over amqp://")
                .require(to, request);
        return route.receipts() && !reportsUnroutable() ? unconfirmedRoute(route, request) : route;
    }

    private StompRoute toQueue(Destination given, Destination to, PublishRequest request, Runnable flush) {
        StompRoute route = plainRoute(to);
        boolean examines = DestinationFacts.matters(request) || request.isDryRun();
        if (request.purpose() == PublishRequest.Purpose.REPUBLISH) {
            request.notices().accept("over STOMP, a message that is published again has only text for its headers");
            return route;
        }
        if (reportsUnroutable() && !examines && !request.create()) {
            return route;
        }
        RabbitMqLookup queue = lookUp(to.name());
        ApiInspector.QueueFacts facts = examines ? queue.facts() : null;
        StompQueueProbe.Kind kind = queue.kind();
        if (kind == StompQueueProbe.Kind.MISSING) {
            if (!request.create()) {
                throw broker.missingQueue(to.name());
            }
            route = new StompRoute(to, Paths.QUEUE + Paths.escape(to.name()), true);
            facts = examines ? queue.factsOnceCreated() : null;
        }
        if (examines) {
            if (!request.force()) {
                inspector().requireNoAlarm(broker.name());
            }
            if (facts == null) {
                DestinationFacts.unknown(queue.obstacle()).require(to, request);
            } else {
                route = route.admitting(admission(new QueueRoom(facts, broker.name(), queue, flush), facts, request));
            }
        }
        if (kind != StompQueueProbe.Kind.UNKNOWN || reportsUnroutable()) {
            return route;
        }
        return given instanceof Destination.Path
                ? unconfirmedRoute(route, request)
                : new StompRoute(to, new StompQueueProbe(this, to.name()).declaringPath(request.notices()), true);
    }

    private static StompRoute.Admission admission(
            QueueRoom room, ApiInspector.QueueFacts facts, PublishRequest request) {
        QueueRoom.arrival(facts)
                .require(new Destination.Queue(facts.definition().name()), request);
        return new StompRoute.Admission() {
            @Override
            public void expect(long messages) {
                // A STOMP source gives no count beforehand, so room for at least one message is required.
                if (!request.force()) {
                    room.expect(Math.max(1, messages));
                }
            }

            @Override
            public void admit(Message message) {
                room.take(message.body().length, request);
            }
        };
    }

    private static StompRoute unconfirmedRoute(StompRoute route, PublishRequest request) {
        request.notices()
                .accept("over STOMP, RabbitMQ does not say whether a message to " + route.destination()
                        + " reached a queue");
        return route.unconfirmed();
    }

    /** Whether it has the extension {@link MessageHeaders#AMQP_PROPERTIES}. */
    boolean sendsAmqpProperties() {
        return false;
    }

    /** Whether a receipt says that its message reached no queue. */
    boolean reportsUnroutable() {
        return false;
    }

    @Override
    final @Nullable Frame listening(ReadRequest request) {
        Destination from = canonical(request.from());
        if (from instanceof Destination.Path && from.name().startsWith(Paths.TEMP_QUEUE)) {
            return null;
        }
        if (from instanceof Destination.Exchange exchange) {
            if (!exchange.name().startsWith("amq.") && !request.force()) {
                throw new RefusedException(
                                "a new binding can take messages from other queues, and STOMP cannot tell whether it would on "
                                        + from)
                        .and(
                                "Use amqp://. Or, if it has no alternate exchange and is neither auto-delete nor consistent-hash, add --force");
            }
            boolean all = exchange.key().isEmpty() && !exchange.name().equals("amq.direct");
            from = all ? new Destination.Exchange(exchange.name(), "#") : from;
        }
        return subscribing(path(from), request);
    }

    @Override
    StompQueue queue(ReadRequest request) {
        return new RabbitMqStompQueue(this, request);
    }

    /**
     * Before 4.3, a quorum queue keeps the order of requeued messages only if one consumer held them all, so a filter
     * gets one fixed prefetch.
     */
    StompSubscription subscription(
            StompClientConnection connection, ReadRequest request, Frame subscribe, RabbitMqLookup queue) {
        if (!translatesToAmqp()) {
            return new FixedSubscription(connection, request, subscribe);
        }
        boolean nackIsFree = DeliveryCounts.nackIsFree(version());
        int fixedWindow = request.mode().filtered() && !nackIsFree && !queue.isClassic() ? ReadRequest.MAX_HELD : 0;
        return new RabbitMqSubscription(
                connection, request, subscribe, fixedWindow, nackIsFree, queue.facts() != null && queue.isClassic());
    }

    RabbitMqLookup lookUp(String queue) {
        return new ApiLookup(this, queue, inspector());
    }

    private ApiInspector inspector() {
        return new ApiInspector(
                this::api, () -> new ServerIdentity("RabbitMQ", connectedFrame.productVersion(), false));
    }

    ManagementApi api() {
        if (!broker.endpoint.mayHaveApi(connectedFrame.host())) {
            throw new RefusedException("the address of its management API is not known. Give it with --api URL");
        }
        return broker.endpoint.rabbitMqApi().api(apiHosts);
    }

    @Override
    final void requireSelectors(ReadRequest request) {
        throw broker.cannot("pick messages by a selector. Filter with --where instead");
    }

    @Override
    final Destination privateReplies() {
        return new Destination.Path(Paths.TEMP_QUEUE + "mqsh-reply-" + UUID.randomUUID());
    }

    @Override
    final Destination replyDestination(String address) {
        return address.startsWith("/") ? Destination.parse(address) : new Destination.Path(Paths.REPLY_QUEUE + address);
    }
}
