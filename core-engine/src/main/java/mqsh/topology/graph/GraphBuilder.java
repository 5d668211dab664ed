package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyRules;
import mqsh.model.policy.QueueSettings;
import mqsh.routing.ExchangeType;
import mqsh.topology.Cycles;
import mqsh.topology.SampleMessage;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.forward.Forwardings;
import mqsh.topology.route.Trace;
import org.jspecify.annotations.Nullable;

/** Makes the graph of a topology: joins parallel bindings into one edge, and marks the edges that form cycles. */
final class GraphBuilder {
    private static final Comparator<Node> ORDER =
            Comparator.comparing((Node node) -> !node.isExchange()).thenComparing(Node::name);

    private record Link(Node from, Node to, Edge.Kind kind) {}

    private final Topology topology;
    private final Forwardings forwardings;
    private final Set<Node> elsewhere = new TreeSet<>(ORDER);
    private final Map<String, Graph.Depth> depths;
    private final Map<String, Node> exchanges = new TreeMap<>();
    private final Map<String, Node> queues = new TreeMap<>();
    private final Map<Link, Set<String>> links = new HashMap<>();
    private final Map<Policy, Boolean> validPolicies = new HashMap<>();

    GraphBuilder(Topology topology, Map<String, Graph.Depth> depths, Forwardings forwardings) {
        this.forwardings = forwardings;
        this.topology = topology;
        this.depths = depths;
    }

    Graph build() {
        for (ExchangeDefinition exchange : topology.router().exchanges()) {
            topology.router().bindingsFrom(exchange.name()).forEach(this::add);
            String alternate = topology.alternateOf(exchange.name());
            if (!exchange.isReserved() || exchanges.containsKey(exchange.name())) {
                Node node = exchange(exchange.name());
                if (alternate != null) {
                    link(node, exchange(alternate), Edge.Kind.ALTERNATE, "");
                }
            }
        }
        topology.droppedBindings().keySet().stream()
                .filter(binding -> topology.exchange(binding.source()) == null || !topology.hasDestination(binding))
                .forEach(this::add);
        topology.queueNames().forEach(this::addQueue);
        addReturnsByName();
        forwardings.all().forEach(this::add);
        List<Node> nodes = new ArrayList<>(exchanges.values());
        nodes.addAll(queues.values());
        nodes.addAll(elsewhere);
        Graph unmarked = new Graph(topology.vhost(), nodes, edges(Map.of()));
        Map<Node, Integer> cycleOf = new HashMap<>();
        for (List<Node> cycle : Cycles.from(nodes, unmarked::successors)) {
            Integer number = cycleOf.size();
            cycle.forEach(node -> cycleOf.put(node, number));
        }
        return cycleOf.isEmpty() ? unmarked : new Graph(topology.vhost(), nodes, edges(cycleOf));
    }

    private List<Edge> edges(Map<Node, Integer> cycleOf) {
        List<Edge> edges = new ArrayList<>();
        links.forEach((link, conditions) -> {
            Integer cycle = cycleOf.get(link.from());
            boolean inCycle = cycle != null && cycle.equals(cycleOf.get(link.to()));
            edges.add(new Edge(link.from(), link.to(), link.kind(), List.copyOf(conditions), inCycle));
        });
        edges.sort(Comparator.comparing(Edge::from, ORDER)
                .thenComparing(Edge::kind)
                .thenComparing(Edge::to, ORDER));
        return edges;
    }

    private void add(Binding binding) {
        link(
                exchange(binding.source()),
                binding.toExchange() ? exchange(binding.destination()) : queue(binding.destination()),
                Edge.Kind.BINDING,
                TopologyPhrases.condition(binding, topology.typeOf(binding.source())));
    }

    private void add(Forwarding forwarding) {
        String bound = forwarding.from().key();
        String given = forwarding.to().key();
        link(
                node(forwarding.from()),
                node(forwarding.to()),
                forwarding.kind() == Forwarding.Kind.SHOVEL ? Edge.Kind.SHOVEL : Edge.Kind.FEDERATION,
                (forwarding.name().isEmpty() ? "federation link" : forwarding.subject())
                        + (bound == null || bound.isEmpty() ? "" : " for " + bound)
                        + (given == null ? "" : " as " + given));
    }

    private Node node(ForwardingEnd place) {
        String name = place.name();
        if (name != null && place.isIn(topology.vhost())) {
            return place.isExchange() ? exchange(name) : queue(name);
        }
        String title = name == null ? "each message's own exchange" : TopologyPhrases.exchangeName(name);
        Node node =
                new Node(place.isExchange(), title + place.whereFrom(topology.vhost()), Node.ELSEWHERE, place.kind());
        elsewhere.add(node);
        return node;
    }

    private void addQueue(String name) {
        Node node = queue(name);
        QueueSettings settings = topology.settings(name);
        String exchange = settings.deadLetterExchange();
        String key = settings.deadLetterRoutingKey();
        if (exchange != null && exchange.isEmpty() && key != null) {
            link(node, queue(key), Edge.Kind.DEAD_LETTER, "");
        } else if (exchange != null) {
            link(node, exchange(exchange), Edge.Kind.DEAD_LETTER, key == null ? "" : key);
        }
    }

    /**
     * A queue that dead-letters to the default exchange without a key of its own sends each message to the queue that
     * its key names, which is how many retry loops close.
     */
    private void addReturnsByName() {
        Set<String> returning = new HashSet<>();
        for (String name : topology.queueNames()) {
            QueueSettings settings = topology.settings(name);
            if ("".equals(settings.deadLetterExchange()) && settings.deadLetterRoutingKey() == null) {
                returning.add(name);
                topology.router().bindingsToQueue(name).stream()
                        .filter(binding -> topology.typeOf(binding.source()) == ExchangeType.DIRECT)
                        .forEach(binding -> addReturn(binding.routingKey()));
            }
        }
        for (String name : returning.isEmpty() ? Set.<String>of() : topology.queueNames()) {
            String exchange = topology.settings(name).deadLetterExchange();
            String key = topology.settings(name).deadLetterRoutingKey();
            if (exchange != null
                    && key != null
                    && Trace.of(topology, SampleMessage.ofKey(key).envelope(exchange)).possibleQueues().stream()
                            .anyMatch(returning::contains)) {
                addReturn(key);
            }
        }
    }

    private void addReturn(String key) {
        if (topology.queue(key) != null) {
            link(exchange(""), queue(key), Edge.Kind.BINDING, "by name");
        }
    }

    private void link(Node from, Node to, Edge.Kind kind, String condition) {
        Set<String> conditions = links.computeIfAbsent(new Link(from, to, kind), unused -> new TreeSet<>());
        if (!condition.isEmpty()) {
            conditions.add(condition);
        }
    }

    Node exchange(String name) {
        return exchanges.computeIfAbsent(name, unused -> {
            ExchangeDefinition exchange = topology.exchange(name);
            if (exchange == null) {
                return new Node(true, name, "", "missing exchange");
            }
            String detail = (name.isEmpty() ? "to the queue that the key names" : exchange.type())
                    + (exchange.internal() ? ", internal" : "")
                    + lifetime(exchange.durable(), exchange.autoDelete());
            return new Node(true, name, exchange.type(), detail);
        });
    }

    private Node queue(String name) {
        return queues.computeIfAbsent(name, unused -> {
            QueueDefinition queue = topology.queue(name);
            if (queue == null) {
                return new Node(false, name, "", "missing queue");
            }
            long ttl = topology.settings(name).messageTtlMillis();
            Graph.Depth depth = depths.get(name);
            String detail = (queue.type().equals("classic") ? "queue" : queue.type() + " queue")
                    + (queue.exclusive() ? ", exclusive" : lifetime(queue.durable(), queue.autoDelete()))
                    + (ttl == QueueSettings.UNLIMITED
                            ? ""
                            : ", ttl " + (ttl % 1000 == 0 ? ttl / 1000 + "s" : ttl + "ms"))
                    + invalidArguments(queue)
                    + invalidPolicy(topology.policies().policyFor(queue), false)
                    + invalidPolicy(topology.policies().operatorPolicyFor(queue), true)
                    + (depth == null ? "" : count(depth.messages(), "message") + count(depth.consumers(), "consumer"));
            return new Node(false, name, queue.type(), detail);
        });
    }

    /** Names the invalid arguments, since the picture would otherwise leave them out without a sign. */
    private static String invalidArguments(QueueDefinition queue) {
        StringBuilder invalid = new StringBuilder();
        for (QueueArgument argument : QueueArgument.values()) {
            FieldValue value = queue.arguments().get(argument.argument());
            if (value != null && (argument.problemOn(queue) != null || argument.problemWith(value) != null)) {
                invalid.append(", invalid " + argument.argument() + " " + TopologyPhrases.value(value));
            }
        }
        return invalid.toString();
    }

    private String invalidPolicy(@Nullable Policy policy, boolean operator) {
        return policy == null
                        || validPolicies.computeIfAbsent(
                                policy,
                                unused -> PolicyRules.problemsWith(policy, operator)
                                        .isEmpty())
                ? ""
                : ", invalid policy '" + policy.name() + "'";
    }

    private static String lifetime(boolean durable, boolean autoDelete) {
        return (durable ? "" : ", transient") + (autoDelete ? ", auto-delete" : "");
    }

    private static String count(long number, String noun) {
        return ", " + number + " " + noun + (number == 1 ? "" : "s");
    }
}
