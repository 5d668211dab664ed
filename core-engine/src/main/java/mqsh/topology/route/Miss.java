package mqsh.topology.route;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.routing.Mismatch;
import mqsh.routing.Router;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;

/** A step that a message did not take, and why. Lists have the nearest miss first. */
public record Miss(Hop hop, Mismatch why) {
    private static final Comparator<Miss> NEAREST =
            Comparator.comparingInt(miss -> miss.why().distance());
    private static final int ELSEWHERE = 1000;

    /** The bindings that did not match, on every exchange that the message entered. */
    public static List<Miss> near(Trace trace) {
        List<Miss> misses = new ArrayList<>();
        for (String exchange : trace.exchanges()) {
            ExchangeType type = trace.topology().typeOf(exchange);
            for (Binding binding : bindingsFrom(trace.topology(), exchange)) {
                Hop hop = Hop.along(binding);
                if (type != null && !trace.hopsFrom(exchange).contains(hop)) {
                    misses.add(new Miss(hop, Mismatch.of(type, binding, trace.envelope())));
                }
            }
        }
        trace.topology().droppedBindings().forEach((binding, reason) -> {
            if (trace.exchanges().contains(binding.source()) && wouldFollow(trace, binding)) {
                misses.add(dropped(binding, reason));
            }
        });
        misses.sort(NEAREST);
        return misses;
    }

    /**
     * Works back from a queue that the message missed, to each exchange that the message entered and that could have
     * led there.
     */
    static List<Miss> onTheWayTo(String queue, Trace trace) {
        Topology topology = trace.topology();
        Map<String, List<Hop>> fallbacks = new HashMap<>();
        for (String exchange : topology.exchangeNames()) {
            String alternate = topology.alternateOf(exchange);
            if (alternate != null) {
                fallbacks
                        .computeIfAbsent(alternate, unused -> new ArrayList<>())
                        .add(Hop.toAlternate(exchange, alternate));
            }
        }
        List<Hop> last = new ArrayList<>();
        topology.router().bindingsToQueue(queue).forEach(binding -> last.add(Hop.along(binding)));
        Deque<Hop> pending = new ArrayDeque<>(last);
        if (topology.queue(queue) != null) {
            pending.add(Hop.along(Binding.toQueue("", queue, queue)));
        }
        Set<String> upstream = new HashSet<>();
        List<Miss> misses = new ArrayList<>();
        while (!pending.isEmpty()) {
            Hop hop = pending.remove();
            if (trace.exchanges().contains(hop.from())) {
                misses.add(new Miss(hop, notTaken(hop, trace)));
            } else if (upstream.add(hop.from())) {
                topology.router().bindingsToExchange(hop.from()).forEach(binding -> pending.add(Hop.along(binding)));
                pending.addAll(fallbacks.getOrDefault(hop.from(), List.of()));
            }
        }
        topology.droppedBindings().forEach((binding, reason) -> {
            if (binding.toExchange()
                    ? upstream.contains(binding.destination())
                    : binding.destination().equals(queue)) {
                misses.add(dropped(binding, reason));
            }
        });
        if (misses.isEmpty()) {
            String reason = "nothing leads from " + TopologyPhrases.exchange(trace.start()) + " to ";
            last.forEach(hop ->
                    misses.add(new Miss(hop, new Mismatch(ELSEWHERE, reason + TopologyPhrases.exchange(hop.from())))));
        }
        misses.sort(NEAREST);
        return misses;
    }

    private static Mismatch notTaken(Hop hop, Trace trace) {
        ExchangeType type = trace.topology().typeOf(hop.from());
        Binding binding = hop.binding();
        if (type == null) {
            return new Mismatch(
                    0, "unknown, as mqsh does not know the type of " + TopologyPhrases.exchange(hop.from()));
        }
        if (binding != null) {
            return Mismatch.of(type, binding, trace.envelope());
        }
        List<String> matched =
                trace.hopsFrom(hop.from()).stream().map(Hop::to).distinct().toList();
        return new Mismatch(
                0,
                "an alternate exchange gets only what matches no binding, and this matches the one to "
                        + TopologyPhrases.quoted(matched, 3));
    }

    private static Iterable<Binding> bindingsFrom(Topology topology, String exchange) {
        return exchange.isEmpty()
                ? topology.queueNames().stream()
                        .map(queue -> Binding.toQueue("", queue, queue))
                        .toList()
                : topology.router().bindingsFrom(exchange);
    }

    /**
     * Whether the message would match a dropped binding. A binding with invalid arguments counts as a match, since its
     * intent is unknown.
     */
    private static boolean wouldFollow(Trace trace, Binding binding) {
        ExchangeDefinition source = trace.topology().exchange(binding.source());
        if (source == null || binding.source().isEmpty()) {
            return source == null;
        }
        Router alone = new Router();
        alone.addExchange(source);
        try {
            alone.bind(new Binding(binding.source(), "", false, binding.routingKey(), binding.arguments()));
        } catch (InvalidValueException refused) {
            return true;
        }
        Envelope envelope = trace.envelope();
        return alone.route(binding.source(), envelope, false).queues().contains("");
    }

    private static Miss dropped(Binding binding, String reason) {
        return new Miss(Hop.along(binding), new Mismatch(0, "the binding is void: " + reason));
    }
}
