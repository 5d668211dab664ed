package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.topology.Reach;
import mqsh.topology.Topology;

/** One virtual host's exchanges and queues, and the ways between them, in a stable order. */
public final class Graph {
    /** What a queue holds on a live broker. */
    public record Depth(long messages, long consumers) {}

    private final String vhost;
    private final List<Node> nodes;
    private final List<Edge> edges;
    private final Map<Node, List<Edge>> out = new HashMap<>();
    private final Map<Node, List<Edge>> in = new HashMap<>();

    Graph(String vhost, List<Node> nodes, List<Edge> edges) {
        this.vhost = vhost;
        this.nodes = List.copyOf(nodes);
        this.edges = List.copyOf(edges);
        for (Edge edge : edges) {
            out.computeIfAbsent(edge.from(), unused -> new ArrayList<>()).add(edge);
            in.computeIfAbsent(edge.to(), unused -> new ArrayList<>()).add(edge);
        }
    }

    /**
     * Built-in exchanges that nothing uses are left out.
     *
     * @param depths by the queue's name; empty for a file
     */
    public static Graph of(Topology topology, Map<String, Depth> depths) {
        return new GraphBuilder(topology, depths).build();
    }

    public String vhost() {
        return vhost;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Edge> edges() {
        return edges;
    }

    public List<Edge> edgesFrom(Node node) {
        return out.getOrDefault(node, List.of());
    }

    public List<Edge> edgesTo(Node node) {
        return in.getOrDefault(node, List.of());
    }

    public Optional<Node> find(boolean isExchange, String name) {
        return nodes.stream()
                .filter(node -> node.isExchange() == isExchange && node.name().equals(name))
                .findFirst();
    }

    /** The node, all that leads to it and all that it leads to. */
    public Graph around(Node node) {
        Set<Node> upstream = Reach.from(
                List.of(node), from -> edgesTo(from).stream().map(Edge::from).toList());
        Set<Node> downstream = Reach.from(
                List.of(node), from -> edgesFrom(from).stream().map(Edge::to).toList());
        Set<Node> kept = new HashSet<>(upstream);
        kept.addAll(downstream);
        return new Graph(
                vhost,
                nodes.stream().filter(kept::contains).toList(),
                edges.stream()
                        .filter(edge -> upstream.contains(edge.to()) || downstream.contains(edge.from()))
                        .toList());
    }
}
