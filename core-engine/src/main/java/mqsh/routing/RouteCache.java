package mqsh.routing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recent routes, by exchange and routing key. Each pair has one slot, so keys that never repeat cost little. */
final class RouteCache {
    private static final int SLOT_BITS = 13;

    /** Beyond this, delivering costs far more than routing, and the lists would take much memory. */
    private static final int MAX_QUEUES = 16;

    private record Route(long epoch, String exchange, String key, List<String> queues) {}

    /** Made on first use, since a test suite makes many virtual hosts. */
    private @Nullable Route @Nullable [] routes;

    private long epoch;

    @Nullable
    List<String> get(String exchange, String key) {
        Route route = routes == null ? null : routes[slot(exchange, key)];
        return route != null && route.epoch == epoch && route.key.equals(key) && route.exchange.equals(exchange)
                ? route.queues
                : null;
    }

    void offer(String exchange, String key, List<String> queues) {
        if (queues.size() <= MAX_QUEUES) {
            if (routes == null) {
                routes = new Route[1 << SLOT_BITS];
            }
            routes[slot(exchange, key)] = new Route(epoch, exchange, key, List.copyOf(queues));
        }
    }

    void forgetAll() {
        epoch++;
    }

    private static int slot(String exchange, String key) {
        // Fibonacci hashing spreads keys that differ only in a counter.
        int spread = (exchange.hashCode() * 31 + key.hashCode()) * 0x9E3779B9;
        return spread >>> (Integer.SIZE - SLOT_BITS);
    }
}
