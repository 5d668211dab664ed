package mqsh.topology.graph;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A graph as an indented tree. Each exchange is expanded only once, so cycles end and the tree is no larger than the
 * graph.
 */
public final class GraphTree {
    /** An exchange below this depth starts a tree of its own. */
    private static final int MAX_DEPTH = 16;

    public enum Part {
        EXCHANGE,
        QUEUE,
        CONDITION,
        DETAIL,
        FAULT
    }

    /** Escapes a piece of text for the output, and may colour it. */
    public interface Painter {
        String paint(Part part, String text);
    }

    private final Graph graph;
    private final Painter painter;
    private final Consumer<String> lines;
    private final Set<Node> shown = new HashSet<>();
    private final Deque<Node> roots = new ArrayDeque<>();

    private GraphTree(Graph graph, Painter painter, Consumer<String> lines) {
        this.graph = graph;
        this.painter = painter;
        this.lines = lines;
    }

    public static void render(Graph graph, Painter painter, Consumer<String> lines) {
        new GraphTree(graph, painter, lines).render();
    }

    private void render() {
        List<Node> exchanges = graph.nodes().stream()
                .filter(node -> node.isElsewhere() ? !graph.edgesFrom(node).isEmpty() : node.isExchange())
                .toList();
        exchanges.stream()
                .filter(node -> graph.edgesTo(node).stream()
                        .noneMatch(edge -> edge.kind().routes()))
                .sorted(Comparator.comparing(node -> !graph.edgesTo(node).isEmpty()))
                .forEach(roots::add);
        // An exchange that is reached only within a cycle has no root above it, so every exchange is a fallback root.
        roots.addAll(exchanges);
        while (!roots.isEmpty()) {
            Node root = roots.remove();
            if (shown.add(root)) {
                lines.accept(name(root));
                children(root, "", 0);
            }
        }
        List<Node> unbound = graph.nodes().stream()
                .filter(node -> !shown.contains(node) && !node.isElsewhere())
                .filter(node -> !node.isMissing() || !graph.edgesFrom(node).isEmpty())
                .toList();
        if (!unbound.isEmpty()) {
            lines.accept(painter.paint(Part.DETAIL, "queues without a binding"));
        }
        for (int i = 0; i < unbound.size(); i++) {
            boolean last = i == unbound.size() - 1;
            lines.accept((last ? "└─ " : "├─ ") + name(unbound.get(i)));
            children(unbound.get(i), last ? "   " : "│  ", 1);
        }
    }

    private void children(Node parent, String indent, int depth) {
        List<Edge> edges = graph.edgesFrom(parent);
        for (int i = 0; i < edges.size(); i++) {
            Edge edge = edges.get(i);
            Node child = edge.to();
            boolean last = i == edges.size() - 1;
            boolean follows = edge.kind().routes();
            boolean deferred = follows && child.isExchange() && depth >= MAX_DEPTH && !shown.contains(child);
            boolean expands = follows && !deferred && shown.add(child);
            boolean repeated =
                    follows && !deferred && !expands && !graph.edgesFrom(child).isEmpty();
            String label = edge.label();
            lines.accept(indent
                    + (last ? "└─ " : "├─ ")
                    + (label.isEmpty() ? "" : painter.paint(Part.CONDITION, label) + " → ")
                    + name(child)
                    + (edge.inCycle() ? " " + painter.paint(Part.FAULT, "↺ cycle") : "")
                    + (deferred || repeated
                            ? " " + painter.paint(Part.DETAIL, deferred ? "see below" : "see above")
                            : ""));
            if (deferred) {
                roots.push(child);
            } else if (expands) {
                children(child, indent + (last ? "   " : "│  "), depth + 1);
            }
        }
    }

    private String name(Node node) {
        return painter.paint(node.isExchange() ? Part.EXCHANGE : Part.QUEUE, node.title()) + " "
                + painter.paint(node.isMissing() ? Part.FAULT : Part.DETAIL, "(" + node.detail() + ")");
    }
}
