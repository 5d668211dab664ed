package mqsh.broker.vhost;

import java.util.Comparator;
import java.util.PriorityQueue;
import mqsh.model.Envelope;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.Delay;
import mqsh.routing.RoutingResult;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;

/** The messages that a delayed-message exchange holds until their delay has passed, and there is room for them. */
final class DelayedMessages {
    private static final int WORK_UNITS = 4;

    private final VirtualHost vhost;
    private final ExchangeDefinition exchange;
    private final long id;
    private final MessageStore store;
    private final Deadlines timers;
    private final Job release;
    private final Deadlines.Timer timer;
    private final PriorityQueue<Entry> held =
            new PriorityQueue<>(Comparator.comparingLong(Entry::dueAtMillis).thenComparingLong(Entry::sequence));

    DelayedMessages(VirtualHost vhost, ExchangeDefinition exchange, long id) {
        this.vhost = vhost;
        this.exchange = exchange;
        this.id = id;
        this.store = vhost.services.store;
        this.timers = vhost.services.timers;
        this.release = new Job(vhost.services.scheduler, this::releaseDue);
        this.timer = timers.create(release::schedule);
    }

    int size() {
        return held.size();
    }

    /** As with RabbitMQ's plugin, the message later arrives with its delay negated. */
    void hold(Envelope envelope) {
        Message message = envelope.message();
        long delayMillis = Delay.millisOf(message);
        Message spent =
                message.withProperties(message.properties().withHeader(Delay.HEADER, FieldValue.of(-delayMillis)));
        StoredMessage stored = store.prepare(new Envelope(spent, envelope.extraKeys()), false);
        add(stored.addEntry(id, timers.after(delayMillis), 0, true));
        store.commit(stored);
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

    private void releaseDue() {
        while (!held.isEmpty() && held.element().dueAtMillis() <= timers.nowMillis()) {
            Entry entry = held.element();
            Envelope envelope = store.load(entry);
            RoutingResult route = vhost.enqueuer.route(exchange.name(), envelope);
            if (vhost.enqueuer.mustWait(route, entry.bodySize())) {
                vhost.services.alarm.whenRoom(release);
                return;
            }
            held.remove();
            vhost.taps().show(exchange.name(), envelope);
            vhost.enqueuer.deliver(envelope, route);
            store.settle(entry);
            vhost.services.scheduler.spend(WORK_UNITS + entry.bodySize() / 1024);
            if (vhost.services.scheduler.mustYield()) {
                release.schedule();
                return;
            }
        }
        timer.armAt(held.isEmpty() ? Entry.NEVER : held.element().dueAtMillis());
    }
}
