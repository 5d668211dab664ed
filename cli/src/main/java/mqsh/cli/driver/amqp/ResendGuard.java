package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.rabbitmq.QueueRoom;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.RefusedException;
import mqsh.model.Envelope;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Keeps a message that is sent a second time from being multiplied or dropped, and from pushing others out of a full queue. */
final class ResendGuard {
    private final AmqpBroker broker;
    private final PublishRequest request;
    private final Runnable flush;
    private final ApiInspector inspector;
    private final DestinationQueues queues;
    private final Map<String, Optional<QueueRoom>> rooms = new HashMap<>();
    private final Set<String> said = new HashSet<>();

    /** Whether any queue of the virtual host needs checking. Null until a message goes to an exchange. */
    private @Nullable Boolean mustRoute;

    /** @param flush waits until all that was sent has arrived */
    ResendGuard(AmqpBroker broker, DestinationQueues queues, PublishRequest request, Runnable flush) {
        this.broker = broker;
        this.request = request;
        this.flush = flush;
        this.queues = queues;
        this.inspector = queues.inspector();
    }

    /** Refuses before the first message is sent, if it is already clear that they will not all fit. */
    void expect(AmqpRoute route, long messages) {
        if (!request.force()) {
            broker.inspector().requireNoAlarm(broker.name());
        }
        if (route.isQueue() && !request.force()) {
            room(route.key()).ifPresent(room -> room.expect(messages));
        }
    }

    Message admit(AmqpRoute route, Message message) {
        Message safe = message.properties().has(Property.HEADERS) ? withoutHazards(route, message) : message;
        if (!request.force() || request.isDryRun()) {
            for (String queue : queuesToCheck(route, safe)) {
                room(queue).ifPresent(room -> room.take(safe.body().length, request));
            }
        }
        return safe;
    }

    private Message withoutHazards(AmqpRoute route, Message message) {
        MessageProperties properties = DeliveryCounts.without(message.properties());
        for (String header : List.of(Envelope.CC, Envelope.BCC)) {
            if (properties.header(header) instanceof FieldValue.Array keys) {
                say("the " + header + " header would route messages to those queues again, so it was renamed to "
                        + DeathHeaders.KEPT + header);
                properties = properties.withHeader(header, null).withHeader(DeathHeaders.KEPT + header, keys);
            }
        }
        if (request.purpose() != PublishRequest.Purpose.REPUBLISH && mayBeDroppedAsCycle(route, properties)) {
            say("the broker could drop these dead letters as a cycle, so their x-death headers were renamed to "
                    + DeathHeaders.KEPT + "death");
            properties = DeathHeaders.renamed(properties);
        }
        return message.withProperties(properties);
    }

    /** RabbitMQ drops a message that is dead-lettered into a queue where it once died without being rejected. */
    private boolean mayBeDroppedAsCycle(AmqpRoute route, MessageProperties properties) {
        boolean diedElsewhere = DeathHeaders.deaths(properties).stream()
                .anyMatch(death -> !"rejected".equals(death.text("reason"))
                        && !(route.isQueue() && route.key().equals(death.text("queue"))));
        return diedElsewhere
                && (!route.isQueue()
                        || queues.facts(route.key())
                                .map(queue -> queue.may(settings -> settings.deadLetterExchange() != null))
                                .orElse(true));
    }

    /**
     * Refuses a queue that is not known to keep messages. Empty for a missing queue, whose messages the broker returns.
     */
    private Optional<QueueRoom> room(String queue) {
        return rooms.computeIfAbsent(queue, unused -> {
            Optional<ApiInspector.QueueFacts> facts = queues.facts(queue);
            facts.map(QueueRoom::arrival)
                    .orElse(
                            inspector.isUnavailable()
                                    ? DestinationFacts.withoutApi(inspector.obstacle())
                                    : DestinationFacts.KEPT)
                    .require(new Destination.Queue(queue), request);
            // A tap or a subscription of mqsh's holds only copies, and tells its user when it has dropped any.
            return facts.filter(known -> !PrivateQueue.isOne(known.definition()))
                    .map(known -> new QueueRoom(known, broker.name(), level(queue), flush));
        });
    }

    private QueueRoom.Level level(String queue) {
        return new QueueRoom.Level() {
            @Override
            public long ready() {
                try {
                    return queues.isYetToBeCreated(queue)
                            ? 0
                            : broker.requireQueue(queue).messages();
                } catch (RefusedException failure) {
                    throw failure.and(
                            "So mqsh cannot tell whether queue '" + queue + "' has room. To send anyway, add --force");
                }
            }

            @Override
            public OptionalLong readyBytes(long ready) {
                return inspector.readyBytes(queue, ready);
            }
        };
    }

    private List<String> queuesToCheck(AmqpRoute route, Message message) {
        if (route.isQueue()) {
            return List.of(route.key());
        }
        if (mustRoute == null) {
            boolean anyDrops = queues.anyMatch(
                    queue -> queue.dropsHead() || !QueueRoom.arrival(queue).equals(DestinationFacts.KEPT));
            boolean routes =
                    (anyDrops || request.isDryRun()) && inspector.router().isPresent();
            if (inspector.isUnavailable()) {
                DestinationFacts.withoutApi(inspector.obstacle())
                        .require(new Destination.Exchange(route.exchange(), ""), request);
            }
            mustRoute = routes;
        }
        return mustRoute ? queues.routedTo(route, message) : List.of();
    }

    private void say(String notice) {
        if (said.add(notice)) {
            request.notices().accept(notice);
        }
    }
}
