package mqsh.broker.vhost;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.routing.RouteStep;
import mqsh.routing.Router;
import mqsh.routing.RoutingResult;

/** Shows what passes through a virtual host's exchanges. A tap is no binding, so it changes no route. */
public final class Taps {
    private static final String FILTER = "filter";

    /** A tapped exchange, and a private router that matches the keys that the tap asked for. */
    private record Point(String exchange, Router keys) {}

    private final VirtualHost vhost;
    private final Map<Consumer<Envelope>, Point> points = new LinkedHashMap<>();

    private final Set<Consumer<Envelope>> everywhere = new LinkedHashSet<>();

    Taps(VirtualHost vhost) {
        this.vhost = vhost;
    }

    /**
     * Shows the tap the messages that match one of the keys, or all messages if there are no keys or the exchange type
     * ignores keys. The tap must not call the broker.
     */
    public void add(String exchange, List<String> keys, Consumer<Envelope> tap) {
        ExchangeType type = ExchangeType.of(vhost.exchanges().get(exchange))
                .filter(known -> ExchangeType.comparesKeys(known) && !keys.isEmpty())
                .orElse(ExchangeType.FANOUT);
        Router filter = new Router();
        filter.addExchange(ExchangeDefinition.durable(FILTER, type.label()));
        (keys.isEmpty() ? List.of("") : keys).forEach(key -> filter.bind(Binding.toQueue(FILTER, FILTER, key)));
        points.put(tap, new Point(exchange, filter));
    }

    /** Shows what enters any exchange, the default one too. */
    public void addEverywhere(Consumer<Envelope> tap) {
        everywhere.add(tap);
    }

    /** Copies the messages that a tap on this exchange and key would see into the queue. */
    public void copy(String exchange, String key, String queue) {
        RoutingResult route = new RoutingResult(List.of(queue), List.of());
        add(
                exchange,
                List.of(key),
                envelope -> vhost.services.scheduler.soon(() -> vhost.enqueuer.deliver(envelope, route)));
    }

    public void remove(Consumer<Envelope> tap) {
        points.remove(tap);
        everywhere.remove(tap);
    }

    /**
     * Shows a message to the taps of every exchange on its route. A delayed-message exchange's taps see it only when it
     * is released.
     */
    public void show(String exchange, Envelope envelope) {
        if (!everywhere.isEmpty()) {
            everywhere.forEach(tap -> tap.accept(envelope));
        }
        if (points.isEmpty()) {
            return;
        }
        Set<String> passed = new HashSet<>(Set.of(exchange));
        for (RouteStep step : vhost.router.steps(exchange, envelope, true)) {
            if (step.toExchange()) {
                passed.add(step.destination());
            }
        }
        vhost.router.route(exchange, envelope, true).delayedAt().forEach(passed::remove);
        points.forEach((tap, point) -> {
            if (passed.contains(point.exchange())
                    && !point.keys().route(FILTER, envelope, false).queues().isEmpty()) {
                tap.accept(envelope);
            }
        });
    }
}
