package mqsh.topology.route;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.routing.RouteStep;
import mqsh.topology.Topology;

/**
 * The steps that the router takes with one message. A consistent-hash exchange's choice depends on the order of
 * binding, which definitions do not keep, so every queue behind such an exchange counts as possible.
 */
public final class Trace {
    private final Topology topology;
    private final Envelope envelope;
    private final Map<String, Set<Hop>> hopsFrom = new HashMap<>();
    private final Set<String> entered = new LinkedHashSet<>();
    private final Map<String, Hop> intoExchange = new HashMap<>();
    private final Map<String, List<Hop>> intoQueue = new LinkedHashMap<>();
    private final SortedSet<String> certain = new TreeSet<>();
    private final SortedMap<String, SortedSet<String>> oneOf = new TreeMap<>();

    private Trace(Topology topology, Envelope envelope) {
        this.topology = topology;
        this.envelope = envelope;
    }

    /** Routes from the message's own exchange, even if that is internal. */
    public static Trace of(Topology topology, Envelope envelope) {
        Trace trace = new Trace(topology, envelope);
        Deque<String> choosers = new ArrayDeque<>();
        trace.entered.add(trace.start());
        trace.walk(trace.start(), trace.certain, choosers);
        while (!choosers.isEmpty()) {
            String chooser = choosers.remove();
            SortedSet<String> candidates = new TreeSet<>();
            trace.oneOf.put(chooser, candidates);
            trace.walk(chooser, candidates, choosers);
        }
        return trace;
    }

    public Topology topology() {
        return topology;
    }

    public Envelope envelope() {
        return envelope;
    }

    public String start() {
        return envelope.message().exchange();
    }

    /** The queues that are sure to get the message. */
    public SortedSet<String> queues() {
        return Collections.unmodifiableSortedSet(certain);
    }

    /** For each consistent-hash exchange on the way, the queues that it chooses among. */
    public SortedMap<String, SortedSet<String>> oneOf() {
        return Collections.unmodifiableSortedMap(oneOf);
    }

    /** The sure queues and the candidates. */
    public Set<String> possibleQueues() {
        return Collections.unmodifiableSet(intoQueue.keySet());
    }

    /** The exchanges that the message is or may be handed to, nearest first, whether they exist or not. */
    public Set<String> exchanges() {
        return Collections.unmodifiableSet(entered);
    }

    /** The exchanges on the way whose type the router does not know. */
    public List<String> unknown() {
        return entered.stream()
                .filter(name -> topology.exchange(name) != null && topology.typeOf(name) == null)
                .toList();
    }

    /**
     * The exchanges on the way that match no binding, and whose alternate depends on a choice of policy that is in
     * doubt.
     */
    public List<String> undecided() {
        return entered.stream()
                .filter(name -> {
                    ExchangeDefinition exchange = topology.exchange(name);
                    return exchange != null
                            && hopsFrom(name).stream().allMatch(hop -> hop.binding() == null)
                            && topology.policies().isAlternateInDoubt(exchange);
                })
                .toList();
    }

    public List<String> missing() {
        return entered.stream().filter(name -> topology.exchange(name) == null).toList();
    }

    /** Whether it is certain that no queue gets the message. */
    public boolean isUnroutable() {
        return intoQueue.isEmpty() && unknown().isEmpty();
    }

    Set<Hop> hopsFrom(String exchange) {
        return hopsFrom.getOrDefault(exchange, Set.of());
    }

    /** For each binding that leads into the queue, the shortest way to it. The queue still gets one copy. */
    public List<List<Hop>> pathsTo(String queue) {
        List<List<Hop>> paths = new ArrayList<>();
        for (Hop last : intoQueue.getOrDefault(queue, List.of())) {
            List<Hop> path = pathToExchange(last.from());
            path.add(last);
            paths.add(path);
        }
        return paths;
    }

    List<Hop> pathToExchange(String exchange) {
        List<Hop> path = new ArrayList<>();
        for (Hop hop = intoExchange.get(exchange); hop != null; hop = intoExchange.get(hop.from())) {
            path.add(hop);
        }
        Collections.reverse(path);
        return path;
    }

    /** Breadth first, stopping at consistent-hash exchanges, which are added to {@code choosers}. */
    private void walk(String from, Set<String> queues, Deque<String> choosers) {
        Deque<String> pending = new ArrayDeque<>(List.of(from));
        while (!pending.isEmpty()) {
            String exchange = pending.remove();
            if (chooses(exchange) && !oneOf.containsKey(exchange)) {
                choosers.add(exchange);
                continue;
            }
            for (Hop hop : observe(exchange)) {
                if (hop.toExchange() && entered.add(hop.to())) {
                    intoExchange.put(hop.to(), hop);
                    pending.add(hop.to());
                } else if (!hop.toExchange() && topology.queue(hop.to()) != null) {
                    intoQueue
                            .computeIfAbsent(hop.to(), unused -> new ArrayList<>(1))
                            .add(hop);
                    queues.add(hop.to());
                }
            }
        }
    }

    private boolean chooses(String exchange) {
        return topology.typeOf(exchange) == ExchangeType.CONSISTENT_HASH
                && topology.router().bindingsFrom(exchange).stream()
                                .map(binding -> binding.destinationType() + binding.destination())
                                .distinct()
                                .count()
                        > 1;
    }

    /**
     * The hops out of an exchange. They do not depend on the path to it, so one run of the router records them for all
     * later exchanges too.
     */
    private Set<Hop> observe(String exchange) {
        if (chooses(exchange)) {
            hopsFrom.remove(exchange);
            topology.router().bindingsFrom(exchange).forEach(binding -> note(Hop.along(binding)));
        } else if (!hopsFrom.containsKey(exchange)) {
            for (RouteStep step : topology.router().steps(exchange, envelope, false)) {
                Binding binding = step.binding();
                note(binding == null ? Hop.toAlternate(step.source(), step.destination()) : Hop.along(binding));
            }
        }
        return hopsFrom(exchange);
    }

    private void note(Hop hop) {
        hopsFrom.computeIfAbsent(hop.from(), unused -> new LinkedHashSet<>()).add(hop);
    }
}
