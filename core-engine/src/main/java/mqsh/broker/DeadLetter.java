package mqsh.broker;

import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.queue.DeathReason;
import mqsh.queue.MessageQueue;
import mqsh.store.Entry;

/** The republishing of a message that a queue gave up. */
record DeadLetter(VirtualHost vhost, MessageQueue queue, DeathReason reason) {
    private static final long RETRY_MILLIS = 5000;

    /** Settles the old entry only after the new one is journaled, so a crash in between duplicates and never loses. */
    void move(Entry entry) {
        Broker broker = vhost.broker;
        boolean arrived = publish(broker.store.load(entry), entry.deadLettered(), entry.failures());
        if (!arrived && queue.settings().deadLettersAtLeastOnce() && !queue.isDeleted()) {
            broker.timers.create(() -> move(entry)).armAt(broker.timers.nowMillis() + RETRY_MILLIS);
        } else {
            broker.store.settle(entry);
        }
    }

    /** Whether a queue, or an exchange that delays it, took it. */
    boolean publish(Envelope original, boolean deadLetteredBefore, int failures) {
        String exchange = queue.settings().deadLetterExchange();
        if (exchange == null) {
            return false;
        }
        String key = queue.settings().deadLetterRoutingKey();
        Message message = original.message();
        DeathHistory history = DeathHistory.of(message, deadLetteredBefore)
                .plus(queue.name(), reason, message, vhost.broker.timers.wallMillis());
        MessageProperties properties = history.properties().without(Property.EXPIRATION);
        Envelope dead = new Envelope(
                new Message(exchange, key == null ? message.routingKey() : key, properties, message.body()),
                key == null ? original.extraKeys() : List.of());
        long delayedBefore = vhost.postOffice.delayed;
        List<String> targets = vhost.postOffice.route(exchange, dead).stream()
                .filter(target -> !history.wouldCycleIn(target))
                .toList();
        Outcome outcome = vhost.postOffice.deliver(dead, targets, true, failures);
        return outcome == Outcome.ROUTED || (outcome == Outcome.UNROUTABLE && vhost.postOffice.delayed > delayedBefore);
    }
}
