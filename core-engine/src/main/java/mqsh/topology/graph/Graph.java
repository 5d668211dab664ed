package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.topology.BreadthFirst;
import mqsh.topology.Topology;
import mqsh.topology.forward.Forwardings;

/** One virtual host's exchanges and queues, and the edges between them, in a stable order. */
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
        return of(topology, depths, Forwardings.NONE);
    }

    /** Also has edges for shovels and federation links. */
    public static Graph of(Topology topology, Map<String, Depth> depths, Forwardings forwardings) {
        return new GraphBuilder(topology, depths, forwardings).build();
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

    List<Edge> edgesFrom(Node node) {
        return out.getOrDefault(node, List.of());
    }

    List<Edge> edgesTo(Node node) {
        return in.getOrDefault(node, List.of());
    }

    List<Node> successors(Node node) {
        return edgesFrom(node).stream().map(Edge::to).toList();
    }

    /** In either direction. */
    List<Node> neighbours(Node node) {
        List<Node> neighbours = new ArrayList<>(successors(node));
        edgesTo(node).forEach(edge -> neighbours.add(edge.from()));
        return neighbours;
    }

    /** One exchange or queue, what leads to it and what it leads to; empty if nothing has or refers to the name. */
    public static Optional<Graph> around(
            Topology topology, Map<String, Depth> depths, Forwardings forwardings, boolean isExchange, String name) {
        GraphBuilder builder = new GraphBuilder(topology, depths, forwardings);
        if (isExchange && topology.exchange(name) != null) {
            builder.exchange(name);
        }
        Graph whole = builder.build();
        return whole.nodes.stream()
                .filter(node -> node.isExchange() == isExchange && node.name().equals(name))
                .findFirst()
                .map(whole::around);
    }

    /** Follows only one dead-letter step, because a shared retry exchange would bring in the whole graph. */
    private Graph around(Node node) {
        Set<Edge> kept = new HashSet<>(
                BreadthFirst.from(edgesTo(node), edge -> edge.from().isExchange() ? edgesTo(edge.from()) : List.of()));
        Set<Edge> routed = BreadthFirst.from(edgesFrom(node), this::onward);
        kept.addAll(routed);
        if (node.isExchange()) {
            kept.addAll(BreadthFirst.from(
                    routed.stream()
                            .flatMap(edge -> edgesFrom(edge.to()).stream())
                            .toList(),
                    this::onward));
        }
        Set<Node> ends = new HashSet<>(Set.of(node));
        kept.forEach(edge -> ends.addAll(List.of(edge.from(), edge.to())));
        return new Graph(
                vhost,
                nodes.stream().filter(ends::contains).toList(),
                edges.stream().filter(kept::contains).toList());
    }

    private List<Edge> onward(Edge edge) {
        return edge.to().isExchange() ? edgesFrom(edge.to()) : List.of();
    }
}
