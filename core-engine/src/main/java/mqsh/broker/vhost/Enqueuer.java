package mqsh.broker.vhost;

import java.util.ArrayList;
import java.util.List;
import mqsh.broker.error.ReplyCode;
import mqsh.model.Envelope;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.QueueArgument;
import mqsh.model.policy.QueueSettings;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.routing.RoutingResult;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;

/** Puts a message into the queues of its route. Every message enters a queue through this class. */
public final class Enqueuer {
    /**
     * When memory is used up, dead letters and delayed messages still enter queues that together hold fewer than this
     * many, so that consumers can make progress.
     */
    private static final int TRICKLE_MESSAGES = 100;

    private final VirtualHost vhost;
    private final MessageStore store;
    private final List<WorkQueue> accepting = new ArrayList<>();
    private final List<WorkQueue> turningAway = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    Enqueuer(VirtualHost vhost) {
        this.vhost = vhost;
        this.store = vhost.services.store;
    }

    /** The message's own time to live. Refuses an expiration that is not a number of milliseconds. */
    public static long ttlMillis(MessageProperties properties) {
        if (!properties.has(Property.EXPIRATION)) {
            return QueueSettings.UNLIMITED;
        }
        String expiration = String.valueOf(properties.get(Property.EXPIRATION));
        String problem;
        try {
            long millis = Long.parseLong(expiration);
            if (millis >= 0 && millis <= QueueArgument.MAX_TTL_MILLIS) {
                return millis;
            }
            problem = millis < 0 ? "value_negative" : "value_too_large";
        } catch (NumberFormatException e) {
            problem = "no_integer";
        }
        throw ReplyCode.PRECONDITION_FAILED.because("invalid expiration '" + expiration + "': " + problem);
    }

    public RoutingResult route(String exchange, Envelope envelope) {
        return vhost.router.route(exchange, envelope, true);
    }

    /** A message's route without the missing queues that the router lists for the default exchange. */
    public RoutingResult existingRoute(Envelope envelope) {
        String exchange = envelope.message().exchange();
        RoutingResult route = route(exchange, envelope);
        return exchange.isEmpty()
                ? new RoutingResult(
                        route.queues().stream()
                                .filter(name -> vhost.queues().find(name) != null)
                                .toList(),
                        List.of())
                : route;
    }

    /** Routes and enqueues a message that no session published. A message that an exchange delays counts as routed. */
    public PublishOutcome publish(Envelope envelope) {
        String exchange = envelope.message().exchange();
        RoutingResult route = route(exchange, envelope);
        vhost.taps().show(exchange, envelope);
        PublishOutcome outcome = deliver(envelope, route);
        return outcome == PublishOutcome.UNROUTABLE && !route.delayedAt().isEmpty() ? PublishOutcome.ROUTED : outcome;
    }

    /** Whether a dead letter or a delayed message must wait for memory or disk before it takes this route. */
    public boolean mustWait(RoutingResult route, int bodyBytes) {
        boolean outOfDisk = store.isOutOfDisk() || !store.hasDiskFor(bodyBytes);
        if (!outOfDisk && !vhost.services.alarm.isOutOfMemory()) {
            return false;
        }
        long room = outOfDisk
                ? 0
                : Math.max(1, TRICKLE_MESSAGES / Math.max(1, route.queues().size()));
        for (String name : route.queues()) {
            MessageQueue queue = vhost.queues().find(name);
            if (queue != null && queue.held() >= room) {
                return true;
            }
        }
        return outOfDisk && !route.delayedAt().isEmpty();
    }

    /** As with RabbitMQ's plugin, an exchange that delays the message does not make it routed. */
    public PublishOutcome deliver(Envelope envelope, RoutingResult route) {
        return deliver(envelope, route, false, 0);
    }

    /** Not re-entrant: work that this causes, such as dead-lettering, is left to the scheduler. */
    public PublishOutcome deliver(Envelope envelope, RoutingResult route, boolean deadLettered, int failures) {
        for (int i = 0; i < route.delayedAt().size(); i++) {
            DelayedMessages held =
                    vhost.exchanges().delayed.get(route.delayedAt().get(i));
            if (held != null) {
                held.hold(envelope);
            }
        }
        List<String> names = route.queues();
        vhost.services.scheduler.spend(names.size());
        // A stream appends the message here, and a work queue delivers it if an auto-ack consumer is waiting.
        MessageQueue only = names.size() == 1 && !deadLettered ? vhost.queues().find(names.get(0)) : null;
        if (only != null && only.passThrough(envelope.message())) {
            return PublishOutcome.ROUTED;
        }
        boolean refused = false;
        boolean streamed = false;
        accepting.clear();
        turningAway.clear();
        for (int i = 0; i < names.size(); i++) {
            MessageQueue queue = vhost.queues().find(names.get(i));
            if (!(queue instanceof WorkQueue work)) {
                streamed |= queue != null && queue.passThrough(envelope.message());
            } else if (work.refuses(envelope.message().body().length)) {
                refused = true;
                if (work.settings().overflow() == QueueSettings.Overflow.REJECT_PUBLISH_DLX) {
                    turningAway.add(work);
                }
            } else {
                accepting.add(work);
            }
        }

        if (!accepting.isEmpty() || !turningAway.isEmpty()) {
            enqueue(envelope, deadLettered, failures);
        }
        return refused
                ? PublishOutcome.REFUSED
                : accepting.isEmpty() && !streamed ? PublishOutcome.UNROUTABLE : PublishOutcome.ROUTED;
    }

    /** Whether the queue exists, and is too full to accept the message. */
    public boolean isFull(String queue, int bodyBytes) {
        MessageQueue target = vhost.queues().find(queue);
        return target != null && target.refuses(bodyBytes);
    }

    private void enqueue(Envelope envelope, boolean deadLettered, int failures) {
        MessageProperties properties = envelope.message().properties();
        long ttlMillis = ttlMillis(properties);
        StoredMessage stored = store.prepare(envelope, deadLettered);
        entries.clear();
        for (int i = 0; i < accepting.size(); i++) {
            Entry entry = accepting.get(i).entryFor(stored, properties, ttlMillis);
            entry.inheritFailures(failures);
            entries.add(entry);
        }
        for (int i = 0; i < turningAway.size(); i++) {
            entries.add(turningAway.get(i).refusedEntryFor(stored));
        }
        store.commit(stored);
        for (int i = 0; i < accepting.size(); i++) {
            accepting.get(i).enqueue(entries.get(i));
        }
        for (int i = 0; i < turningAway.size(); i++) {
            turningAway.get(i).turnAway(entries.get(accepting.size() + i));
        }
    }
}
