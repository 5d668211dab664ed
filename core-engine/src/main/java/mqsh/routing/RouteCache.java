package mqsh.routing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recent routes, by exchange and routing key. Each pair has one slot, so keys that never repeat cost little. */
final class RouteCache {
    private static final int MIN_SLOTS = 16;
    private static final int MAX_SLOTS = 8192;

    /** Beyond this, delivering costs far more than routing, and the lists would take much memory. */
    private static final int MAX_QUEUES = 16;

    private record Slot(long epoch, String exchange, String key, Route route) {}

    /** It grows with its misses, since a test suite makes many virtual hosts. */
    private @Nullable Slot[] slots = new Slot[MIN_SLOTS];

    private int offered;

    private long epoch;

    @Nullable
    Route get(String exchange, String key) {
        Slot slot = slots[slot(exchange, key)];
        return slot != null && slot.epoch == epoch && slot.key.equals(key) && slot.exchange.equals(exchange)
                ? slot.route
                : null;
    }

    void offer(String exchange, String key, Route route) {
        if (route.queues().size() <= MAX_QUEUES) {
            if (slots.length < MAX_SLOTS && ++offered > slots.length / 8) {
                slots = new Slot[slots.length * 2];
                offered = 0;
            }
            slots[slot(exchange, key)] =
                    new Slot(epoch, exchange, key, new Route(List.copyOf(route.queues()), List.of()));
        }
    }

    void forgetAll() {
        epoch++;
    }

    private int slot(String exchange, String key) {
        // Fibonacci hashing spreads keys that differ only in a counter.
        int spread = (exchange.hashCode() * 31 + key.hashCode()) * 0x9E3779B9;
        return spread >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
    }
}
