package mqsh.topology.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import mqsh.topology.Reach;
import org.jspecify.annotations.Nullable;

/**
 * Arranges one connected part of a graph in columns from left to right, after Sugiyama. Every edge enters the box at
 * its right end on a row of its own, where its label goes, so that labels never overlap.
 */
final class Layout {
    static final int ROW = 18;
    static final int BOX_HEIGHT = 42;
    private static final int GAP = 10;
    private static final int SWEEPS = 4;

    /** A node's box or, without a node, the place where a long edge crosses a column. */
    static final class Box {
        final @Nullable Node node;
        final List<Box> left = new ArrayList<>();
        final List<Box> right = new ArrayList<>();
        /** The edges that end at its left side, from the top. */
        final List<Route> ports = new ArrayList<>();

        int column;
        double top;
        double wanted;

        Box(@Nullable Node node) {
            this.node = node;
        }

        int height() {
            return node == null ? 0 : Math.max(BOX_HEIGHT, ports.size() * ROW + 6);
        }

        double middle() {
            return top + height() / 2.0;
        }
    }

    /** The boxes that an edge passes, from left to right. One that closes a cycle runs backwards. */
    record Route(Edge edge, List<Box> boxes, boolean backwards) {
        Box last() {
            return boxes.get(boxes.size() - 1);
        }
    }

    final List<List<Box>> columns = new ArrayList<>();
    final List<Route> routes = new ArrayList<>();
    private final Graph graph;
    private final Map<Node, Box> boxes = new HashMap<>();

    Layout(Graph graph, Collection<Node> part) {
        this.graph = graph;
        List<Node> order = flowOrder(part);
        for (Node node : order) {
            Box box = new Box(node);
            for (Node neighbour : graph.neighbours(node)) {
                box.column =
                        boxes.containsKey(neighbour) ? Math.max(box.column, box(neighbour).column + 1) : box.column;
            }
            boxes.put(node, box);
        }
        order.forEach(node -> place(box(node)));
        order.forEach(node -> graph.edgesFrom(node).forEach(this::route));
        arrange();
    }

    double height() {
        return columns.stream()
                .flatMap(List::stream)
                .mapToDouble(box -> box.top + box.height())
                .max()
                .orElse(0);
    }

    /** Each node after all that lead to it. Where a cycle leaves no such node, the one nearest to an entry goes next. */
    private List<Node> flowOrder(Collection<Node> part) {
        List<Node> starts = new ArrayList<>(part);
        starts.sort(Comparator.comparing((Node node) -> !node.isExchange())
                .thenComparing(node ->
                        graph.edgesTo(node).size() - graph.edgesFrom(node).size()));
        List<Node> entries =
                starts.stream().filter(node -> graph.edgesTo(node).isEmpty()).toList();
        // The queues that an entry feeds come before what dead letters pass on their way back to them.
        Set<Node> byNearness = Reach.from(
                entries.stream().filter(Node::isExchange).toList(),
                node -> node.isExchange() ? graph.successors(node) : List.of());
        for (Node start : starts) {
            byNearness.addAll(Reach.from(
                    List.of(start),
                    node -> graph.successors(node).stream()
                            .filter(next -> !byNearness.contains(next))
                            .toList()));
        }
        Map<Node, Integer> waitingFor = new HashMap<>();
        part.forEach(node -> waitingFor.put(node, graph.edgesTo(node).size()));
        Set<Node> order = new LinkedHashSet<>();
        Deque<Node> ready = new ArrayDeque<>(entries);
        Iterator<Node> nearest = byNearness.iterator();
        while (order.size() < part.size()) {
            Node node = ready.isEmpty() ? nearest.next() : ready.remove();
            if (order.add(node)) {
                for (Node next : graph.successors(node)) {
                    if (waitingFor.merge(next, -1, Integer::sum) == 0) {
                        ready.add(next);
                    }
                }
            }
        }
        return List.copyOf(order);
    }

    private void route(Edge edge) {
        Box from = box(edge.from());
        Box to = box(edge.to());
        boolean backwards = from.column > to.column;
        Box last = backwards ? from : to;
        List<Box> way = new ArrayList<>(List.of(backwards ? to : from));
        for (int column = way.get(0).column + 1; column <= last.column; column++) {
            Box box = last;
            if (column < last.column) {
                box = new Box(null);
                box.column = column;
                place(box);
            }
            way.get(way.size() - 1).right.add(box);
            box.left.add(way.get(way.size() - 1));
            way.add(box);
        }
        Route route = new Route(edge, way, backwards);
        last.ports.add(route);
        routes.add(route);
    }

    /** Pulls each box level with its neighbours, alternately those on the right and on the left. */
    private void arrange() {
        for (List<Box> column : columns) {
            column.sort(Comparator.comparing(box -> box.node == null ? "" : box.node.name()));
            align(column, box -> box.left);
        }
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (int c = columns.size() - 2; c >= 0; c--) {
                align(columns.get(c), box -> box.right);
            }
            for (int c = 1; c < columns.size(); c++) {
                align(columns.get(c), box -> box.left);
            }
        }
        double highest =
                columns.stream().mapToDouble(column -> column.get(0).top).min().orElse(0);
        columns.forEach(column -> column.forEach(box -> box.top -= highest));
        boxes.values()
                .forEach(box -> box.ports.sort(Comparator.comparingDouble(route ->
                        route.boxes().get(Math.max(0, route.boxes().size() - 2)).middle())));
    }

    /** Boxes that would overlap are pooled into a block, which sits where its members want to be on average. */
    private static void align(List<Box> column, Function<Box, List<Box>> neighbours) {
        record Block(int first, int count, double height, double topSum) {
            double top() {
                return topSum / count;
            }
        }
        for (Box box : column) {
            box.wanted = neighbours.apply(box).stream()
                    .mapToDouble(Box::middle)
                    .average()
                    .orElse(box.middle());
        }
        column.sort(Comparator.comparingDouble(box -> box.wanted));
        Deque<Block> blocks = new ArrayDeque<>();
        for (int i = 0; i < column.size(); i++) {
            Box box = column.get(i);
            Block block = new Block(i, 1, box.height() + GAP, box.wanted - box.height() / 2.0);
            while (!blocks.isEmpty()
                    && blocks.element().top() + blocks.element().height() > block.top()) {
                Block above = blocks.pop();
                block = new Block(
                        above.first(),
                        above.count() + block.count(),
                        above.height() + block.height(),
                        above.topSum() + block.topSum() - block.count() * above.height());
            }
            blocks.push(block);
        }
        for (Block block : blocks) {
            double top = block.top();
            for (Box box : column.subList(block.first(), block.first() + block.count())) {
                box.top = top;
                top += box.height() + GAP;
            }
        }
    }

    private void place(Box box) {
        while (columns.size() <= box.column) {
            columns.add(new ArrayList<>());
        }
        columns.get(box.column).add(box);
    }

    private Box box(Node node) {
        return Objects.requireNonNull(boxes.get(node));
    }
}
