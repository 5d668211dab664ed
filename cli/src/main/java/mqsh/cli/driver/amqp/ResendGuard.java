package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.driver.safety.Arrival;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import mqsh.model.Envelope;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.QueueSettings;
import mqsh.model.RabbitMqVersion;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/** Keeps a message that is sent a second time from being multiplied or dropped, and from pushing others out of a full queue. */
final class ResendGuard {
    private final AmqpBroker broker;
    private final PublishRequest request;
    private final Runnable flush;
    private final Inspector inspector;
    private final Map<String, Optional<Inspector.QueueFacts>> queues = new HashMap<>();
    private final Map<String, Room> rooms = new HashMap<>();
    private final Set<String> keeping = new HashSet<>();
    private final Set<String> said = new HashSet<>();
    private @Nullable Router router;
    private boolean surveyed;

    /** What a drop-head queue can still take. */
    private static final class Room {
        long messages;
        long bytes;
    }

    /** @param flush waits until all that was sent has arrived */
    ResendGuard(AmqpBroker broker, PublishRequest request, Runnable flush) {
        this.broker = broker;
        this.request = request;
        this.flush = flush;
        this.inspector = broker.inspector();
    }

    /** Refuses before the first message, where it is plain that they will not all fit. */
    void expect(Route route, long messages) {
        requireNoAlarm();
        if (route.isQueue() && !request.force()) {
            requireKeeping(route.key());
            makeRoom(route.key(), messages, 0);
            requireNotFull(route.key(), messages);
        }
    }

    Message admit(Route route, Message message) {
        Message safe = message.properties().has(Property.HEADERS) ? withoutHazards(route, message) : message;
        if (!request.force()) {
            for (String queue : queuesToCheck(route, safe)) {
                requireKeeping(queue);
                Room room = makeRoom(queue, 1, safe.body().length);
                if (room != null) {
                    room.messages--;
                    room.bytes -= safe.body().length;
                }
            }
        }
        return safe;
    }

    /** Before 4.3 each failed run costs an attempt, and during an alarm a worn message cannot be published anew. */
    private void requireNoAlarm() {
        if (!request.force()
                && !inspector.identity().isAtLeast(RabbitMqVersion.V4_3)
                && broker.inspector()
                        .ask(api -> api.health("alarms").has("alarms"))
                        .orElse(false)) {
            throw Failure.refused(
                    broker.name()
                            + " is blocking publishers, for want of memory or disk. Drain queues with dump --take, or add --force to wait for it");
        }
    }

    private Message withoutHazards(Route route, Message message) {
        MessageProperties properties = DeliveryCounts.without(message.properties());
        for (String header : List.of(Envelope.CC, Envelope.BCC)) {
            if (properties.header(header) instanceof FieldValue.Array keys) {
                say("the " + header + " header would route messages to those queues again, so it was renamed to "
                        + DeathHeaders.KEPT + header);
                properties = properties.withHeader(header, null).withHeader(DeathHeaders.KEPT + header, keys);
            }
        }
        if (request.purpose() != PublishRequest.Purpose.RENEW && mayBeDroppedAsCycle(route, properties)) {
            say("the broker could drop these dead letters as a cycle, so their x-death headers were renamed to "
                    + DeathHeaders.KEPT + "death");
            properties = DeathHeaders.renamed(properties);
        }
        return message.withProperties(properties);
    }

    /** RabbitMQ drops a message that is dead-lettered into a queue where it once died without being rejected. */
    private boolean mayBeDroppedAsCycle(Route route, MessageProperties properties) {
        boolean diedElsewhere = DeathHeaders.deaths(properties).stream()
                .anyMatch(death -> !"rejected".equals(death.text("reason"))
                        && !(route.isQueue() && route.key().equals(death.text("queue"))));
        return diedElsewhere
                && (!route.isQueue()
                        || facts(route.key())
                                .map(queue -> queue.may(settings -> settings.deadLetterExchange() != null))
                                .orElse(true));
    }

    private void requireKeeping(String queue) {
        if (!keeping.contains(queue)) {
            Optional<Inspector.QueueFacts> facts = facts(queue);
            // A queue that the API does not know returns the message.
            Arrival arrival = facts.map(ResendGuard::arrival)
                    .orElse(inspector.isBlind() ? Arrival.unknown(inspector.obstacle()) : Arrival.KEPT);
            arrival.require(new Destination.Queue(queue), request);
            keeping.add(queue);
        }
    }

    private static Arrival arrival(Inspector.QueueFacts queue) {
        return queue.may(settings -> settings.messageTtlMillis() == 0 && settings.deadLetterExchange() == null)
                ? Arrival.drops("has a message TTL of 0, so it drops whatever no consumer takes at once")
                : Arrival.KEPT;
    }

    /** A rejection loses nothing, but may cost the message a delivery attempt in its source. */
    private void requireNotFull(String queue, long messages) {
        long limit = facts(queue)
                .map(facts -> facts.lowest(QueueSettings::maxLength))
                .orElse(QueueSettings.UNLIMITED);
        if (messages > 0
                && limit != QueueSettings.UNLIMITED
                && broker.requireQueue(queue).getMessageCount() >= limit) {
            throw Failure.refused("queue '" + queue + "' on " + broker.name() + " is full, at its limit of "
                    + Words.messages(limit) + ", and set to reject-publish. Make room, or raise the limit");
        }
    }

    private List<String> queuesToCheck(Route route, Message message) {
        if (route.isQueue()) {
            return List.of(route.key());
        }
        if (!surveyed) {
            List<Inspector.QueueFacts> all = inspector.queues().orElse(List.of());
            all.forEach(queue -> queues.put(queue.definition().name(), Optional.of(queue)));
            boolean anyDrops = all.stream()
                    .anyMatch(queue -> queue.dropsHead() || !arrival(queue).equals(Arrival.KEPT));
            router = anyDrops ? inspector.router().orElse(null) : null;
            if (inspector.isBlind()) {
                Arrival.unknown(inspector.obstacle()).require(new Destination.Exchange(route.exchange(), ""), request);
            }
            surveyed = true;
        }
        return router == null
                ? List.of()
                : router.route(Envelope.of(message.withAddress(route.exchange(), route.key())));
    }

    /** Null for a queue that drops nothing. */
    private @Nullable Room makeRoom(String queue, long messages, long bytes) {
        Inspector.QueueFacts facts = facts(queue).orElse(null);
        if (facts == null || !facts.dropsHead()) {
            return null;
        }
        Room room = rooms.computeIfAbsent(queue, unused -> new Room());
        if (room.messages < messages || room.bytes < bytes) {
            flush.run();
            long ready = broker.requireQueue(queue).getMessageCount();
            room.messages = Math.max(0, facts.lowest(QueueSettings::maxLength) - ready);
            room.bytes = freeBytes(queue, facts.lowest(QueueSettings::maxLengthBytes), ready);
        }
        if (room.messages < messages || room.bytes < bytes) {
            String lack = room.messages < messages
                    ? "has room for " + Words.messages(room.messages) + ", not " + messages
                    : "may be at its limit of bytes";
            throw Failure.refused("queue '" + queue + "' on " + broker.name() + " " + lack
                    + ", and drops its oldest messages when full. Make room, send fewer with --count, or add --force");
        }
        return room;
    }

    /** Only the statistics count bytes, and they are believed only when their count of messages is current. */
    private long freeBytes(String queue, long limit, long ready) {
        if (limit == QueueSettings.UNLIMITED || ready == 0) {
            return limit;
        }
        return inspector
                .ask(api -> api.get(path("queues", api.vhost(), queue)))
                .filter(row -> row.path("messages_ready").asLong() == ready && row.has("message_bytes_ready"))
                .map(row -> limit - row.path("message_bytes_ready").asLong())
                .orElse(0L);
    }

    private Optional<Inspector.QueueFacts> facts(String queue) {
        return queues.computeIfAbsent(queue, inspector::queue);
    }

    private void say(String notice) {
        if (said.add(notice)) {
            request.notices().accept(notice);
        }
    }
}
