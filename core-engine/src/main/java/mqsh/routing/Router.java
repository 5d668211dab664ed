package mqsh.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Binding;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;
import mqsh.model.InvalidValueException;
import mqsh.model.Policies;
import org.jspecify.annotations.Nullable;

/** The exchanges and bindings of one virtual host. It knows queues by name only, and not whether they exist. */
public final class Router {
    private final Map<String, Node> exchanges = new HashMap<>();
    private final BindingIndex<String, Binding> toQueue = new BindingIndex<>();
    private final BindingIndex<String, Binding> toExchange = new BindingIndex<>();
    private final List<Binding> matches = new ArrayList<>();
    private final List<Node> pending = new ArrayList<>();
    private final RouteCache recent = new RouteCache();
    private Policies policies = Policies.NONE;
    private long routeCount;

    private static final class Node {
        final ExchangeDefinition definition;
        final @Nullable Matcher matcher;
        final boolean delayed;
        final Set<Binding> bindings = new LinkedHashSet<>();

        @Nullable
        String alternate;

        long visitedByRoute;

        Node(ExchangeDefinition definition) {
            this.definition = definition;
            this.delayed = definition.type().equals(ExchangeType.DELAYED);
            this.matcher = ExchangeType.of(definition)
                    .map(type -> type.newMatcher(definition.arguments()))
                    .orElse(null);
        }
    }

    /** A router that holds the built-in exchanges. */
    public Router() {
        ExchangeDefinition.BUILT_IN.forEach(this::addExchange);
    }

    /** Does nothing if the name is taken. Throws {@link InvalidValueException} if the type refuses the arguments. */
    public void addExchange(ExchangeDefinition definition) {
        exchanges.computeIfAbsent(definition.name(), unused -> {
            Node node = new Node(definition);
            node.alternate = definition.alternate(policies);
            recent.forgetAll();
            return node;
        });
    }

    /** Its own bindings go with it. */
    public void removeExchange(String name) {
        List.copyOf(bindingsFrom(name)).forEach(this::unbind);
        exchanges.remove(name);
        recent.forgetAll();
    }

    public @Nullable ExchangeDefinition exchange(String name) {
        Node node = exchanges.get(name);
        return node == null ? null : node.definition;
    }

    public List<ExchangeDefinition> exchanges() {
        return exchanges.values().stream().map(node -> node.definition).toList();
    }

    public void setPolicies(Policies changed) {
        policies = changed;
        recent.forgetAll();
        exchanges.values().forEach(node -> node.alternate = node.definition.alternate(changed));
    }

    /** Whether the binding is new. Throws {@link InvalidValueException} if its source is missing or refuses it. */
    public boolean bind(Binding binding) {
        Node source = exchanges.get(binding.source());
        if (source == null) {
            throw new InvalidValueException("no exchange '" + binding.source() + "'");
        }
        if (source.bindings.contains(binding)) {
            return false;
        }
        if (source.matcher != null) {
            source.matcher.add(binding);
        }
        recent.forgetAll();
        source.bindings.add(binding);
        (binding.toExchange() ? toExchange : toQueue).add(binding.destination(), binding);
        return true;
    }

    /** Whether the binding was there. */
    public boolean unbind(Binding binding) {
        Node source = exchanges.get(binding.source());
        if (source == null || !source.bindings.remove(binding)) {
            return false;
        }
        if (source.matcher != null) {
            source.matcher.remove(binding);
        }
        recent.forgetAll();
        (binding.toExchange() ? toExchange : toQueue).remove(binding.destination(), binding);
        return true;
    }

    /** Like the two below, a view that is valid until the next change. */
    public Set<Binding> bindingsFrom(String exchange) {
        Node node = exchanges.get(exchange);
        return node == null ? Set.of() : Collections.unmodifiableSet(node.bindings);
    }

    public Set<Binding> bindingsToQueue(String queue) {
        return Collections.unmodifiableSet(toQueue.get(queue));
    }

    public Set<Binding> bindingsToExchange(String exchange) {
        return Collections.unmodifiableSet(toExchange.get(exchange));
    }

    /** The names of the queues that the message reaches from its exchange, each once. */
    public List<String> route(Envelope envelope) {
        return routeQuickly(envelope.message().exchange(), envelope, RouteObserver.NONE);
    }

    /** A route that the key alone decides may be answered from memory, and the observer is then told nothing. */
    public List<String> routeQuickly(String exchange, Envelope envelope, RouteObserver observer) {
        if (!envelope.extraKeys().isEmpty()) {
            return route(exchange, envelope, observer);
        }
        String key = envelope.message().routingKey();
        List<String> queues = recent.get(exchange, key);
        if (queues == null) {
            queues = route(exchange, envelope, observer);
            if (keyDecidedLastRoute()) {
                recent.offer(exchange, key, queues);
            }
        }
        return queues;
    }

    /** Visits each exchange at most once, so cycles end. The observer must not call the router. */
    public List<String> route(String exchange, Envelope envelope, RouteObserver observer) {
        List<String> queues = new ArrayList<>(2);
        routeCount++;
        pending.clear();
        visit(exchange, observer);
        for (int i = 0; i < pending.size(); i++) {
            Node node = pending.get(i);
            if (match(node, envelope, observer) && matches.isEmpty() && node.alternate != null) {
                observer.fellBack(node.definition, node.alternate);
                visit(node.alternate, observer);
            }
            for (int m = 0; m < matches.size(); m++) {
                Binding binding = matches.get(m);
                observer.followed(binding);
                if (binding.toExchange()) {
                    visit(binding.destination(), observer);
                } else {
                    queues.add(binding.destination());
                }
            }
        }
        if (queues.size() > 1) {
            Set<String> seen = new HashSet<>(queues.size() * 2);
            queues.removeIf(queue -> !seen.add(queue));
        }
        return queues;
    }

    private boolean keyDecidedLastRoute() {
        for (Node node : pending) {
            if (node.delayed || node.matcher == null || !node.matcher.readsOnlyKeys()) {
                return false;
            }
        }
        return true;
    }

    /** Fills {@link #matches}, and returns false if they cannot be known. */
    private boolean match(Node node, Envelope envelope, RouteObserver observer) {
        matches.clear();
        if (node.matcher == null) {
            observer.unknown(node.definition);
            return false;
        }
        if (node.definition.name().isEmpty()) {
            for (String key : envelope.keys()) {
                matches.add(Binding.toQueue("", key, key));
            }
        } else if (!node.delayed || !observer.delays(node.definition, envelope)) {
            node.matcher.match(envelope, matches);
        }
        return true;
    }

    private void visit(String exchange, RouteObserver observer) {
        Node node = exchanges.get(exchange);
        if (node == null) {
            observer.missing(exchange);
        } else if (node.visitedByRoute != routeCount) {
            node.visitedByRoute = routeCount;
            pending.add(node);
        }
    }
}
