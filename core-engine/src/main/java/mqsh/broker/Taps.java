package mqsh.broker;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.model.Envelope;
import mqsh.routing.RouteStep;

/** Shows what passes through a virtual host's exchanges. A tap is no binding, so it changes no route. */
public final class Taps {
    private final VirtualHost vhost;
    private final Map<Consumer<Envelope>, String> exchangeByTap = new LinkedHashMap<>();

    Taps(VirtualHost vhost) {
        this.vhost = vhost;
    }

    /** The tap must not call the broker. */
    public void add(String exchange, Consumer<Envelope> tap) {
        exchangeByTap.put(tap, exchange);
    }

    public void remove(Consumer<Envelope> tap) {
        exchangeByTap.remove(tap);
    }

    /** A message that an exchange delays is shown there when it is released. */
    void show(String exchange, Envelope envelope) {
        if (exchangeByTap.isEmpty()) {
            return;
        }
        Set<String> passed = new HashSet<>(Set.of(exchange));
        for (RouteStep step : vhost.router.steps(exchange, envelope, true)) {
            if (step.toExchange()) {
                passed.add(step.destination());
            }
        }
        vhost.router.route(exchange, envelope, true).delayedAt().forEach(passed::remove);
        exchangeByTap.forEach((tap, tapped) -> {
            if (passed.contains(tapped)) {
                tap.accept(envelope);
            }
        });
    }
}
