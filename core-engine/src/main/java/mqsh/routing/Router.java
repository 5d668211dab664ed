package mqsh.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import mqsh.model.PublicApi;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policies;
import org.jspecify.annotations.Nullable;

/** The exchanges and bindings of one virtual host. It knows queues by name only, and not whether they exist. */
@PublicApi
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
        final @Nullable BindingMatcher matcher;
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
        exchanges.computeIfAbsent(definition.name().intern(), unused -> {
            Node node = new Node(definition);
            node.alternate = policies.alternateOf(definition);
            recent.forgetAll();
            return node;
        });
    }

    /** Also removes the bindings whose source it is. */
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

    @PublicApi.Excluded
    public void setPolicies(Policies changed) {
        policies = changed;
        policiesChanged(name -> true);
    }

    /**
     * Looks up the alternate exchanges again, after a change to the policies that concerns only the exchanges that pass
     * the test.
     */
    public void policiesChanged(Predicate<String> affected) {
        recent.forgetAll();
        for (Node node : exchanges.values()) {
            if (affected.test(node.definition.name())) {
                node.alternate = policies.alternateOf(node.definition);
            }
        }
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

    /** Returns whether the binding existed. */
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

    /**
     * A view that is valid until the next change, as are those of {@link #bindingsToQueue} and
     * {@link #bindingsToExchange}.
     */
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

    /** The names of the queues that the message reaches from its exchange, each once, now or after a delay. */
    public List<String> route(Envelope envelope) {
        return route(envelope.message().exchange(), envelope, false).queues();
    }

    /**
     * With {@code delaying}, the route ends at delayed-message exchanges that hold the message. The result may be
     * cached and shared.
     */
    @PublicApi.Excluded
    public RoutingResult route(String exchange, Envelope envelope, boolean delaying) {
        if (!envelope.extraKeys().isEmpty()) {
            return walk(exchange, envelope, delaying, null);
        }
        String key = envelope.message().routingKey();
        RoutingResult route = recent.get(exchange, key);
        if (route == null) {
            route = walk(exchange, envelope, delaying, null);
            if (keyDecidedLastRoute()) {
                recent.offer(exchange, key, route);
            }
        }
        return route;
    }

    /**
     * Every binding and alternate exchange that the message follows, breadth first. The default exchange has one
     * binding for each of the message's keys.
     */
    @PublicApi.Excluded
    public List<RouteStep> steps(String exchange, Envelope envelope, boolean delaying) {
        List<RouteStep> steps = new ArrayList<>();
        walk(exchange, envelope, delaying, steps);
        return steps;
    }

    /** Visits each exchange at most once, so cycles end. An exchange of an unknown type routes nowhere. */
    private RoutingResult walk(String exchange, Envelope envelope, boolean delaying, @Nullable List<RouteStep> steps) {
        List<String> queues = new ArrayList<>(2);
        List<String> delayedAt = List.of();
        routeCount++;
        pending.clear();
        visit(exchange);
        for (int i = 0; i < pending.size(); i++) {
            Node node = pending.get(i);
            String name = node.definition.name();
            matches.clear();
            if (node.matcher == null) {
                continue;
            }
            if (name.isEmpty()) {
                envelope.keys().forEach(key -> matches.add(Binding.toQueue("", key, key)));
            } else if (node.delayed && delaying && Delay.millisOf(envelope.message()) > 0) {
                delayedAt = delayedAt.isEmpty() ? new ArrayList<>(1) : delayedAt;
                delayedAt.add(name);
            } else {
                node.matcher.match(envelope, matches);
            }
            if (matches.isEmpty() && node.alternate != null) {
                if (steps != null) {
                    steps.add(new RouteStep(name, node.alternate, true, null));
                }
                visit(node.alternate);
            }
            follow(queues, steps);
        }
        if (queues.size() > 1) {
            Set<String> seen = new HashSet<>(queues.size() * 2);
            queues.removeIf(queue -> !seen.add(queue));
        }
        return new RoutingResult(queues, delayedAt);
    }

    private void follow(List<String> queues, @Nullable List<RouteStep> steps) {
        for (int i = 0; i < matches.size(); i++) {
            Binding binding = matches.get(i);
            if (steps != null) {
                steps.add(new RouteStep(binding.source(), binding.destination(), binding.toExchange(), binding));
            }
            if (binding.toExchange()) {
                visit(binding.destination());
            } else {
                queues.add(binding.destination());
            }
        }
    }

    private boolean keyDecidedLastRoute() {
        for (Node node : pending) {
            if (node.delayed || node.matcher == null || !node.matcher.readsOnlyKeys()) {
                return false;
            }
        }
        return true;
    }

    private void visit(String exchange) {
        Node node = exchanges.get(exchange);
        if (node != null && node.visitedByRoute != routeCount) {
            node.visitedByRoute = routeCount;
            pending.add(node);
        }
    }
}
