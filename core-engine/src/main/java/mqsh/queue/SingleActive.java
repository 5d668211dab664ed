package mqsh.queue;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses a queue's one active consumer: the highest priority, and of equals the one that came first. */
final class SingleActive {
    private static final Comparator<Consumer> BY_PRIORITY =
            Comparator.comparingInt(Consumer::priority).reversed();

    private final boolean yields;
    private final Map<Consumer, Long> arrivals = new HashMap<>();
    private final TreeSet<Consumer> standby;
    private long arrived;

    /** A higher priority has come. That it has left again changes nothing. */
    private boolean outranked;

    private @Nullable Consumer active;

    private SingleActive(boolean yields, Comparator<Consumer> order) {
        this.yields = yields;
        this.standby = new TreeSet<>(order.thenComparingLong(consumer -> arrivals.getOrDefault(consumer, 0L)));
    }

    static SingleActive keepingItsPlace() {
        return new SingleActive(false, BY_PRIORITY);
    }

    /** Among equal priorities, the larger prefetch goes first. */
    static SingleActive yieldingToPriority() {
        return new SingleActive(true, BY_PRIORITY.thenComparingInt(consumer -> -consumer.window()));
    }

    @Nullable
    Consumer active() {
        return active;
    }

    /** Whether the active one gets nothing more, and makes way once it has settled what it holds. */
    boolean isYielding() {
        return yields && active != null && (outranked || active.isTimedOut());
    }

    void add(Consumer consumer) {
        arrivals.put(consumer, ++arrived);
        review(consumer);
    }

    void remove(Consumer consumer) {
        standby.remove(consumer);
        arrivals.remove(consumer);
        active = consumer == active ? null : active;
        review(consumer);
    }

    /** After something about this consumer has changed. */
    void review(Consumer changed) {
        standBy(changed);
        Consumer leaving = active;
        outranked = leaving != null
                && (outranked || (!standby.isEmpty() && standby.first().priority() > leaving.priority()));
        if (leaving != null && isYielding() && leaving.unsettled() == 0) {
            active = null;
            outranked = false;
            standBy(leaving);
        }
        active = active == null ? standby.pollFirst() : active;
    }

    private void standBy(Consumer consumer) {
        if (consumer != active && !consumer.isTimedOut() && arrivals.containsKey(consumer)) {
            standby.add(consumer);
        }
    }
}
