package mqsh.broker.session;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.Envelope;
import mqsh.store.MessageStore;

/** The publishes and acknowledgements of a session that wait for a commit. */
final class Transaction {
    private final ClientSession session;
    private final List<Supplier<PublishOutcome>> publishes = new ArrayList<>();
    private final List<Runnable> settlements = new ArrayList<>();
    private final List<UnsettledDelivery> settled = new ArrayList<>();
    private long bytes;

    Transaction(ClientSession session) {
        this.session = session;
    }

    /** Blocking the publisher would keep it from ever committing, so a transaction that is too large is refused. */
    void publish(Envelope envelope, int queues, Supplier<PublishOutcome> delivery) {
        long limit = session.services.limits.memoryBytes() / 2;
        long weight = MessageStore.weight(envelope, queues);
        if (session.registry.uncommittedBytes + weight > limit) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "open transactions may hold at most " + limit + " bytes: commit more often");
        }
        bytes += weight;
        session.registry.uncommittedBytes += weight;
        publishes.add(delivery);
    }

    void settle(List<UnsettledDelivery> deliveries, Runnable settlement) {
        settled.addAll(deliveries);
        settlements.add(settlement);
    }

    void commit() {
        boolean refused = false;
        for (Supplier<PublishOutcome> publish : publishes) {
            refused |= publish.get() == PublishOutcome.REFUSED;
        }
        settlements.forEach(Runnable::run);
        reset();
        if (refused) {
            throw ReplyCode.PRECONDITION_FAILED.because("partial tx completion");
        }
    }

    void rollback() {
        session.consumers().unsettle(settled);
        reset();
    }

    private void reset() {
        publishes.clear();
        settlements.clear();
        settled.clear();
        session.registry.uncommittedBytes -= bytes;
        bytes = 0;
    }
}
