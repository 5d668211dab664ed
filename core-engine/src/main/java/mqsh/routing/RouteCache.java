package mqsh.routing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recent routes, by exchange and routing key. Each pair has two slots, so keys that never repeat cost little. */
public final class RouteCache {
    private static final int MIN_SLOTS = 16;
    private static final int DISTINCT_ROUTES = 64;
    private static final int MAX_SLOTS = 8192;

    /** Beyond this, delivering costs far more than routing, and the lists would take much memory. */
    private static final int MAX_QUEUES = 16;

    private record Slot(long epoch, String exchange, String key, RoutingResult route) {}

    /** Starts small and grows with the misses, since a test suite creates many virtual hosts. */
    private @Nullable Slot[] slots = new Slot[MIN_SLOTS];

    /** Many keys share few routes. One shared copy of each route stays in the processor's cache. */
    private final @Nullable RoutingResult[] distinct = new RoutingResult[DISTINCT_ROUTES];

    private int offered;

    private long epoch;

    public @Nullable RoutingResult get(String exchange, String key) {
        int first = slot(exchange, key);
        for (int i = first; i <= first + 1; i++) {
            Slot slot = slots[i];
            if (slot != null && slot.epoch == epoch && slot.key.equals(key) && slot.exchange.equals(exchange)) {
                return slot.route;
            }
        }
        return null;
    }

    public void offer(String exchange, String key, RoutingResult route) {
        if (route.queues().size() <= MAX_QUEUES) {
            if (slots.length < MAX_SLOTS && ++offered > slots.length / 8) {
                slots = new Slot[slots.length * 2];
                offered = 0;
            }
            int first = slot(exchange, key);
            slots[first + 1] = slots[first];
            slots[first] = new Slot(epoch, exchange, key, shared(route));
        }
    }

    public void forgetAll() {
        epoch++;
    }

    private RoutingResult shared(RoutingResult route) {
        int at = Math.floorMod(route.queues().hashCode(), DISTINCT_ROUTES);
        RoutingResult known = distinct[at];
        if (known == null || !known.queues().equals(route.queues())) {
            known = new RoutingResult(List.copyOf(route.queues()), List.of());
            distinct[at] = known;
        }
        return known;
    }

    private int slot(String exchange, String key) {
        // Fibonacci hashing spreads keys that differ only in a counter.
        int spread = (exchange.hashCode() * 31 + key.hashCode()) * 0x9E3779B9;
        return (spread >>> (Integer.numberOfLeadingZeros(slots.length) + 1)) & ~1;
    }
}
