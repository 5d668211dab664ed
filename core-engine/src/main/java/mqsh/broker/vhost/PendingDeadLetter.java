package mqsh.broker.vhost;

import java.util.List;
import mqsh.model.DeathReason;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.queue.WorkQueue;
import mqsh.routing.RoutingResult;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A message that waits to be dead-lettered. Its entry stays unsettled until it is republished, so a crash never loses
 * it.
 */
record PendingDeadLetter(WorkQueue queue, Entry entry, DeathReason reason) {
    private static final int WORK_UNITS = 32;

    /** The message as it is republished, and where to. */
    record Addressed(Envelope envelope, RoutingResult route) {}

    boolean isAtLeastOnce() {
        return queue.settings().deadLettersAtLeastOnce() && !queue.isDeleted();
    }

    /** Null if the queue no longer has a dead-letter exchange. */
    @Nullable
    Addressed address(VirtualHost vhost) {
        String exchange = queue.settings().deadLetterExchange();
        if (exchange == null) {
            return null;
        }
        String key = queue.settings().deadLetterRoutingKey();
        Envelope original = vhost.services.store.load(entry);
        Message message = original.message();
        vhost.services.scheduler.spend(
                WORK_UNITS + message.properties().encoded().length / WORK_UNITS + entry.bodySize() / 1024);
        DeathHistory history = DeathHistory.of(message, entry.deadLettered())
                .plus(queue.name(), reason, message, vhost.services.timers.wallMillis());
        MessageProperties properties = history.properties().without(Property.EXPIRATION);
        Envelope dead = new Envelope(
                new Message(exchange, key == null ? message.routingKey() : key, properties, message.body()),
                key == null ? original.extraKeys() : List.of());
        RoutingResult route = vhost.enqueuer.route(exchange, dead);
        List<String> targets = route.queues().stream()
                .filter(target -> !history.wouldCycleIn(target))
                .toList();
        return new Addressed(dead, new RoutingResult(targets, route.delayedAt()));
    }
}
