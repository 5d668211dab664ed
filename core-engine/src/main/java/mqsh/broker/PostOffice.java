package mqsh.broker;

import java.util.ArrayList;
import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.QueueArgument;
import mqsh.model.QueueSettings;
import mqsh.queue.DeathReason;
import mqsh.queue.MessageQueue;
import mqsh.routing.RouteObserver;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;

/** Puts a message into the queues that the router names. Every message enters a queue through here. */
final class PostOffice implements RouteObserver {
    private final VirtualHost vhost;
    private final MessageStore store;
    private final List<MessageQueue> accepting = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    /** How many messages delayed-message exchanges have taken. */
    long delayed;

    PostOffice(VirtualHost vhost) {
        this.vhost = vhost;
        this.store = vhost.broker.store;
    }

    /** The message's own time to live. Refuses an expiration that is not a number of milliseconds. */
    static long ttlMillis(MessageProperties properties) {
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

    List<String> route(String exchange, Envelope envelope) {
        vhost.taps().show(exchange, envelope);
        return vhost.router.routeQuickly(exchange, envelope, this);
    }

    Outcome post(Envelope envelope) {
        return deliver(envelope, route(envelope.message().exchange(), envelope), false);
    }

    @Override
    public boolean delays(ExchangeDefinition exchange, Envelope envelope) {
        DelayedMessages held = vhost.exchanges().delayed.get(exchange.name());
        boolean taken = held != null && held.offer(envelope);
        delayed += taken ? 1 : 0;
        return taken;
    }

    /** Not re-entrant: whatever a delivery sets off is left for {@link Broker#runPending()}. */
    Outcome deliver(Envelope envelope, List<String> queueNames, boolean deadLettered) {
        return deliver(envelope, queueNames, deadLettered, 0);
    }

    Outcome deliver(Envelope envelope, List<String> queueNames, boolean deadLettered, int failures) {
        boolean refused = false;
        accepting.clear();
        for (int i = 0; i < queueNames.size(); i++) {
            MessageQueue queue = vhost.queues().find(queueNames.get(i));
            if (queue != null && queue.refuses(envelope.message().body().length)) {
                refused = true;
                turnAway(queue, envelope, deadLettered);
            } else if (queue != null) {
                accepting.add(queue);
            }
        }
        if (!accepting.isEmpty()) {
            enqueue(envelope, deadLettered, failures);
        }
        return refused ? Outcome.REFUSED : accepting.isEmpty() ? Outcome.UNROUTABLE : Outcome.ROUTED;
    }

    private void enqueue(Envelope envelope, boolean deadLettered, int failures) {
        MessageProperties properties = envelope.message().properties();
        long ttlMillis = ttlMillis(properties);
        StoredMessage stored = store.prepare(envelope, deadLettered);
        entries.clear();
        for (int i = 0; i < accepting.size(); i++) {
            entries.add(accepting.get(i).entryFor(stored, properties, ttlMillis));
            entries.get(i).inheritFailures(failures);
        }
        store.commit(stored);
        for (int i = 0; i < accepting.size(); i++) {
            accepting.get(i).enqueue(entries.get(i));
        }
    }

    private void turnAway(MessageQueue queue, Envelope envelope, boolean deadLettered) {
        if (queue.settings().overflow() == QueueSettings.Overflow.REJECT_PUBLISH_DLX) {
            vhost.broker.later(
                    () -> new DeadLetter(vhost, queue, DeathReason.MAXLEN).publish(envelope, deadLettered, 0));
        }
    }
}
