package mqsh.broker;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.model.Binding;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;
import mqsh.routing.RouteObserver;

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
        Set<String> holding = new HashSet<>();
        vhost.router.route(exchange, envelope, new RouteObserver() {
            @Override
            public void followed(Binding binding) {
                if (binding.toExchange()) {
                    passed.add(binding.destination());
                }
            }

            @Override
            public void fellBack(ExchangeDefinition from, String alternate) {
                passed.add(alternate);
            }

            @Override
            public boolean delays(ExchangeDefinition at, Envelope held) {
                return DelayedMessages.isDelayed(held.message()) && holding.add(at.name());
            }
        });
        passed.removeAll(holding);
        exchangeByTap.forEach((tap, tapped) -> {
            if (passed.contains(tapped)) {
                tap.accept(envelope);
            }
        });
    }
}
