package mqsh.queue;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses a queue's one active consumer: the highest priority, and of equals the one that came first. */
final class SingleActiveConsumer {
    private static final Comparator<QueueConsumer> BY_PRIORITY =
            Comparator.comparingInt(QueueConsumer::priority).reversed();

    private final boolean yields;
    private final Map<QueueConsumer, Long> arrivals = new HashMap<>();
    private final TreeSet<QueueConsumer> standby;
    private long arrived;

    /**
     * A consumer of a higher priority has subscribed. As on RabbitMQ, this stays true even if that consumer cancels.
     */
    private boolean outranked;

    private @Nullable QueueConsumer active;

    private SingleActiveConsumer(boolean yields, Comparator<QueueConsumer> order) {
        this.yields = yields;
        this.standby = new TreeSet<>(order.thenComparingLong(consumer -> arrivals.getOrDefault(consumer, 0L)));
    }

    static SingleActiveConsumer forClassicQueue() {
        return new SingleActiveConsumer(false, BY_PRIORITY);
    }

    /** Among equal priorities, the larger prefetch goes first. */
    static SingleActiveConsumer forQuorumQueue() {
        return new SingleActiveConsumer(true, BY_PRIORITY.thenComparingInt(consumer -> -consumer.window()));
    }

    @Nullable
    QueueConsumer active() {
        return active;
    }

    /** Whether the active consumer gets no more deliveries, and is replaced once it has settled those that it has. */
    boolean isYielding() {
        return yields && active != null && (outranked || active.isTimedOut());
    }

    void add(QueueConsumer consumer) {
        arrivals.put(consumer, ++arrived);
        review(consumer);
    }

    void remove(QueueConsumer consumer) {
        standby.remove(consumer);
        arrivals.remove(consumer);
        active = consumer == active ? null : active;
        review(consumer);
    }

    /** Chooses again, after this consumer has subscribed, settled, timed out or left. */
    void review(QueueConsumer changed) {
        standBy(changed);
        QueueConsumer leaving = active;
        outranked = leaving != null
                && (outranked || (!standby.isEmpty() && standby.first().priority() > leaving.priority()));
        if (leaving != null && isYielding() && leaving.unsettled() == 0) {
            active = null;
            outranked = false;
            standBy(leaving);
        }
        active = active == null ? standby.pollFirst() : active;
    }

    private void standBy(QueueConsumer consumer) {
        if (consumer != active && !consumer.isTimedOut() && arrivals.containsKey(consumer)) {
            standby.add(consumer);
        }
    }
}
