package mqsh.topology.lint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import mqsh.model.Binding;
import mqsh.model.QueueSettings;
import mqsh.routing.ExchangeType;
import mqsh.topology.Cycles;
import mqsh.topology.Sample;
import mqsh.topology.Topology;
import mqsh.topology.route.Trace;
import org.jspecify.annotations.Nullable;

/**
 * Follows dead letters through the router, with the keys and headers that the bindings of their queues let in. So a
 * queue that dead-letters to the exchange that feeds it is a loop only if the key really leads back.
 */
final class DeadLetterFlow {
    /** Deliveries that are followed in one virtual host. */
    private static final int MAX_DELIVERIES = 2_000_000;

    /** A message in a queue, or at a dead-letter exchange. */
    private record State(String name, boolean inQueue, Sample message) {}

    /** @param doubtful headers or an unknown exchange type decide, so an empty result proves nothing */
    private record Outcome(List<String> queues, boolean doubtful) {}

    private final Topology topology;
    private final Set<String> sources = new LinkedHashSet<>();
    private final Set<String> reached = new HashSet<>();
    private final Map<State, Outcome> outcomes = new HashMap<>();
    private final Map<String, Boolean> leadsOn = new HashMap<>();
    private @Nullable List<State> starts;
    private @Nullable String cutShortAt;
    private long deliveries;

    DeadLetterFlow(Topology topology) {
        this.topology = topology;
    }

    Topology topology() {
        return topology;
    }

    /** A queue that has a dead-letter exchange. */
    void add(String queue) {
        sources.add(queue);
    }

    boolean loses(String exchange, String key) {
        Outcome outcome = outcome(new State(exchange, false, Sample.ofKey(key)));
        return outcome.queues().isEmpty() && !outcome.doubtful();
    }

    boolean reaches(String queue) {
        return reached.contains(queue);
    }

    Optional<String> cutShortAt() {
        return Optional.ofNullable(cutShortAt);
    }

    /** The groups of queues, among those that pass the test, round which a message can go. */
    List<Set<String>> loops(Predicate<String> among) {
        if (starts == null) {
            starts = new ArrayList<>();
            for (String queue : sources) {
                starts.addAll(arrivals(queue));
            }
        }
        List<Set<String>> loops = new ArrayList<>();
        for (List<State> cycle : Cycles.from(starts, state -> next(state, among))) {
            Set<String> queues = new TreeSet<>();
            cycle.stream().filter(State::inQueue).forEach(state -> queues.add(state.name()));
            loops.add(queues);
        }
        return loops;
    }

    private List<State> arrivals(String queue) {
        QueueSettings settings = topology.settings(queue);
        if (!leadsOn.computeIfAbsent(requireNonNull(settings.deadLetterExchange()), this::mayLeadToASource)) {
            return List.of();
        }
        Set<Sample> messages = new LinkedHashSet<>();
        for (Binding binding : topology.router().bindingsToQueue(queue)) {
            messages.addAll(Sample.following(binding, topology.typeOf(binding.source())));
        }
        if (messages.isEmpty()) {
            messages.add(Sample.ofKey(queue));
        }
        return messages.stream()
                .map(message -> inQueue(queue, message))
                .distinct()
                .toList();
    }

    /** Most dead-letter exchanges end in queues that keep their messages, which spares following each key. */
    private boolean mayLeadToASource(String exchange) {
        return exchange.isEmpty()
                || topology.alternateOf(exchange) != null
                || topology.router().bindingsFrom(exchange).stream()
                        .anyMatch(binding -> binding.toExchange() || sources.contains(binding.destination()));
    }

    /** The key is the one that the message will leave with, so that all which differ only in their old key are one. */
    private State inQueue(String queue, Sample message) {
        String key = requireNonNullElse(topology.settings(queue).deadLetterRoutingKey(), message.key());
        return new State(queue, true, new Sample(key, message.headers()));
    }

    private List<State> next(State state, Predicate<String> among) {
        if (!state.inQueue()) {
            return outcome(state).queues().stream()
                    .filter(sources::contains)
                    .map(queue -> inQueue(queue, state.message()))
                    .toList();
        }
        if (deliveries > MAX_DELIVERIES) {
            cutShortAt = requireNonNullElse(cutShortAt, state.name());
            return List.of();
        }
        String exchange = requireNonNull(topology.settings(state.name()).deadLetterExchange());
        return among.test(state.name()) ? List.of(new State(exchange, false, state.message())) : List.of();
    }

    private Outcome outcome(State atExchange) {
        return outcomes.computeIfAbsent(atExchange, state -> {
            if (deliveries > MAX_DELIVERIES) {
                return new Outcome(List.of(), true);
            }
            Trace trace = Trace.of(topology, state.message().envelope(state.name()));
            deliveries += trace.possibleQueues().size();
            reached.addAll(trace.possibleQueues());
            boolean byHeaders =
                    trace.exchanges().stream().anyMatch(name -> topology.typeOf(name) == ExchangeType.HEADERS);
            return new Outcome(
                    List.copyOf(trace.possibleQueues()),
                    byHeaders || !trace.unknown().isEmpty());
        });
    }
}
