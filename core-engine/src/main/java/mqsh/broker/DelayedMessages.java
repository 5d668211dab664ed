package mqsh.broker;

import java.util.Comparator;
import java.util.PriorityQueue;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.queue.Timers;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;

/** The messages that a delayed-message exchange holds until their {@code x-delay} has passed. */
final class DelayedMessages {
    private static final String X_DELAY = "x-delay";
    private static final long MAX_DELAY_MILLIS = 0xFFFF_FFFFL;

    private final VirtualHost vhost;
    private final ExchangeDefinition exchange;
    private final long id;
    private final MessageStore store;
    private final Timers.Timer timer;
    private final PriorityQueue<Entry> held =
            new PriorityQueue<>(Comparator.comparingLong(Entry::dueAtMillis).thenComparingLong(Entry::sequence));

    DelayedMessages(VirtualHost vhost, ExchangeDefinition exchange, long id) {
        this.vhost = vhost;
        this.exchange = exchange;
        this.id = id;
        this.store = vhost.broker.store;
        this.timer = vhost.broker.timers.create(this::releaseFirst);
    }

    int size() {
        return held.size();
    }

    /** Keeps the message if it asks for a delay. As with RabbitMQ's plugin, it later arrives with the delay negated. */
    boolean offer(Envelope envelope) {
        Message message = envelope.message();
        if (!isDelayed(message)) {
            return false;
        }
        long delayMillis = delayMillis(message);
        Message spent = message.withProperties(message.properties().withHeader(X_DELAY, FieldValue.of(-delayMillis)));
        StoredMessage stored = store.prepare(new Envelope(spent, envelope.extraKeys()), false);
        add(stored.addEntry(id, vhost.broker.timers.nowMillis() + delayMillis, 0, true));
        store.commit(stored);
        return true;
    }

    static boolean isDelayed(Message message) {
        long delayMillis = delayMillis(message);
        return delayMillis > 0 && delayMillis <= MAX_DELAY_MILLIS;
    }

    void add(Entry entry) {
        held.add(entry);
        timer.armBy(entry.dueAtMillis());
    }

    void discard() {
        timer.cancel();
        held.forEach(store::settle);
        held.clear();
    }

    private void releaseFirst() {
        Entry entry = held.remove();
        timer.armAt(held.isEmpty() ? Entry.NEVER : held.element().dueAtMillis());
        Envelope envelope = store.load(entry);
        vhost.postOffice.deliver(envelope, vhost.postOffice.route(exchange.name(), envelope), false);
        store.settle(entry);
    }

    /** Any number counts, and so does text that spells one. */
    private static long delayMillis(Message message) {
        FieldValue delay = message.properties().header(X_DELAY);
        try {
            return delay == null ? 0 : (long) Double.parseDouble(delay.toString());
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
