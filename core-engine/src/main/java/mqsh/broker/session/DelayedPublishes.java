package mqsh.broker.session;

import java.util.ArrayDeque;
import mqsh.broker.service.SharedServices;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;

/** A session's publishes that a fault delays, and the later actions that must stay behind them. */
final class DelayedPublishes {
    private record Held(long dueAtMillis, long bytes, Runnable release) {}

    private final ClientRegistry registry;
    private final SharedServices services;
    private final Deadlines.Timer timer;
    private final ArrayDeque<Held> held = new ArrayDeque<>();

    DelayedPublishes(ClientRegistry registry) {
        this.registry = registry;
        this.services = registry.services;
        this.timer = services.timers.create(this::releaseFirst);
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    /**
     * Delayed publishes count toward the memory of open transactions. Past a quarter of the budget, the oldest are
     * released early.
     */
    void add(long delayMillis, long bytes, Runnable release) {
        held.add(new Held(services.timers.nowMillis() + delayMillis, bytes, release));
        registry.uncommittedBytes += bytes;
        timer.armAt(held.element().dueAtMillis());
        while (!held.isEmpty() && registry.uncommittedBytes > services.limits.memoryBytes() / 4) {
            releaseFirst();
        }
    }

    void releaseAll() {
        while (!held.isEmpty()) {
            releaseFirst();
        }
    }

    private void releaseFirst() {
        Held first = held.remove();
        registry.uncommittedBytes -= first.bytes();
        timer.armAt(held.isEmpty() ? Entry.NEVER : held.element().dueAtMillis());
        first.release().run();
    }
}
