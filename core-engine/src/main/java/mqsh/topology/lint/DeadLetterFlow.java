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
import mqsh.model.entity.Binding;
import mqsh.routing.ExchangeType;
import mqsh.topology.BreadthFirst;
import mqsh.topology.Cycles;
import mqsh.topology.SampleMessage;
import mqsh.topology.Topology;
import mqsh.topology.route.Trace;
import org.jspecify.annotations.Nullable;

/**
 * Follows dead letters through the router, with the keys and headers that the bindings of their queues let in. So a
 * queue that dead-letters to the exchange that feeds it is a loop only if the key really leads back.
 */
final class DeadLetterFlow {
    /** The most deliveries that are followed in one virtual host. */
    private static final int MAX_DELIVERIES = 2_000_000;

    /** A message that a queue publishes to its dead-letter exchange. Equal ones are routed only once. */
    private record Departure(String exchange, SampleMessage message) {}

    /** The result of routing a {@link Departure}. There is one for each, so identity serves as equality. */
    private static final class Delivery {
        final SampleMessage message;
        final List<String> queues;
        /** Headers or an unknown exchange type decide, so reaching no queue proves nothing. */
        final boolean doubtful;
        /** For each of the queues, what follows if that queue dead-letters the message too. Computed on first use. */
        @Nullable
        List<Death> deaths;

        Delivery(SampleMessage message, List<String> queues, boolean doubtful) {
            this.message = message;
            this.queues = queues;
            this.doubtful = doubtful;
        }
    }

    private record Death(String queue, Delivery next) {}

    private final Topology topology;
    private final Set<String> sources = new LinkedHashSet<>();
    private final Set<String> reached = new HashSet<>();
    private final Map<Departure, Delivery> deliveries = new HashMap<>();
    private final Map<String, Boolean> leadsOn = new HashMap<>();
    private @Nullable List<List<Delivery>> cycles;
    private @Nullable String cutShortAt;
    private long delivered;

    DeadLetterFlow(Topology topology) {
        this.topology = topology;
    }

    Topology topology() {
        return topology;
    }

    /** Adds a queue that has a dead-letter exchange. */
    void add(String queue) {
        sources.add(queue);
    }

    boolean loses(String exchange, String key) {
        Delivery delivery = deliver(new Departure(exchange, SampleMessage.ofKey(key)));
        return delivery.queues.isEmpty() && !delivery.doubtful;
    }

    boolean reaches(String queue) {
        return reached.contains(queue);
    }

    Optional<String> cutShortAt() {
        return Optional.ofNullable(cutShortAt);
    }

    /** The loops that a dead letter can take through the queues that pass the test, each as its set of queues. */
    Set<Set<String>> loops(Predicate<String> among) {
        if (cycles == null) {
            cycles = findCycles();
        }
        Set<Set<String>> loops = new LinkedHashSet<>();
        for (List<Delivery> whole : cycles) {
            Set<Delivery> within = Set.copyOf(whole);
            for (List<Delivery> cycle : Cycles.from(
                    whole, from -> onward(from, death -> within.contains(death.next()) && among.test(death.queue())))) {
                loops.add(queuesOf(cycle, among));
            }
        }
        return loops;
    }

    private Set<String> queuesOf(List<Delivery> cycle, Predicate<String> among) {
        Set<Delivery> within = Set.copyOf(cycle);
        Set<String> queues = new TreeSet<>();
        for (Delivery delivery : cycle) {
            for (Death death : deaths(delivery)) {
                if (within.contains(death.next()) && among.test(death.queue())) {
                    queues.add(death.queue());
                }
            }
        }
        return queues;
    }

    private List<List<Delivery>> findCycles() {
        Set<String> passed =
                BreadthFirst.from(sources.stream().map(this::exchangeOf).toList(), topology::exchangesAfter);
        boolean headersCount = passed.stream().anyMatch(name -> topology.typeOf(name) == ExchangeType.HEADERS);
        List<Delivery> starts = new ArrayList<>();
        for (String queue : sources) {
            if (leadsOn.computeIfAbsent(exchangeOf(queue), this::mayLeadToASource)) {
                arrivals(queue, headersCount).forEach(message -> starts.add(die(queue, message)));
            }
        }
        return Cycles.from(starts, from -> onward(from, death -> true));
    }

    /** One sample message for each binding of the queue, or a single one if all would be dead-lettered alike. */
    private List<SampleMessage> arrivals(String queue, boolean headersCount) {
        List<SampleMessage> arrivals = new ArrayList<>();
        if (headersCount || topology.settings(queue).deadLetterRoutingKey() == null) {
            for (Binding binding : topology.router().bindingsToQueue(queue)) {
                List<SampleMessage> messages = SampleMessage.following(binding, topology.typeOf(binding.source()));
                if (!messages.isEmpty()) {
                    arrivals.add(
                            headersCount
                                    ? messages.get(0)
                                    : SampleMessage.ofKey(messages.get(0).key()));
                }
            }
        }
        return arrivals.isEmpty() ? List.of(SampleMessage.ofKey(queue)) : arrivals;
    }

    /**
     * A quick test that saves routing each key: most dead-letter exchanges lead only to queues that do not dead-letter.
     */
    private boolean mayLeadToASource(String exchange) {
        return exchange.isEmpty()
                || !topology.exchangesAfter(exchange).isEmpty()
                || topology.router().bindingsFrom(exchange).stream()
                        .anyMatch(binding -> sources.contains(binding.destination()));
    }

    private List<Delivery> onward(Delivery from, Predicate<Death> counts) {
        List<Delivery> onward = new ArrayList<>(1);
        for (Death death : deaths(from)) {
            if (counts.test(death)) {
                onward.add(death.next());
            }
        }
        return onward;
    }

    private List<Death> deaths(Delivery delivery) {
        if (delivery.deaths == null) {
            delivery.deaths = new ArrayList<>(1);
            for (String queue : delivery.queues) {
                if (sources.contains(queue)) {
                    delivery.deaths.add(new Death(queue, die(queue, delivery.message)));
                }
            }
        }
        return delivery.deaths;
    }

    private Delivery die(String queue, SampleMessage message) {
        if (delivered > MAX_DELIVERIES && cutShortAt == null) {
            cutShortAt = queue;
        }
        String key = requireNonNullElse(topology.settings(queue).deadLetterRoutingKey(), message.key());
        return deliver(new Departure(exchangeOf(queue), new SampleMessage(key, message.headers())));
    }

    private Delivery deliver(Departure departure) {
        return deliveries.computeIfAbsent(departure, unused -> {
            if (delivered > MAX_DELIVERIES) {
                return new Delivery(departure.message(), List.of(), true);
            }
            Trace trace = Trace.of(topology, departure.message().envelope(departure.exchange()));
            List<String> queues = List.copyOf(trace.possibleQueues());
            delivered += queues.size();
            reached.addAll(queues);
            boolean doubtful = queues.isEmpty()
                    && (!trace.unknown().isEmpty()
                            || trace.exchanges().stream()
                                    .anyMatch(name -> topology.typeOf(name) == ExchangeType.HEADERS));
            return new Delivery(departure.message(), queues, doubtful);
        });
    }

    private String exchangeOf(String source) {
        return requireNonNull(topology.settings(source).deadLetterExchange());
    }
}
