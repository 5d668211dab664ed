package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.topology.Phrases;
import mqsh.topology.Reach;
import mqsh.topology.graph.Layout.Box;
import mqsh.topology.graph.Layout.Route;

/** A graph as one SVG element with no script, style sheet or reference, so that it can be put into any page. */
public final class GraphSvg {
    /** Nodes and edges together. More than this is no longer a picture that anyone can read. */
    public static final int MAX_PARTS = 3000;

    static final String CYCLE = "#9333ea";
    static final String FAULT = "#dc2626";
    static final String BINDING = "#64748b";
    static final String DEAD_LETTER = "#c2410c";
    static final String ALTERNATE = "#0f766e";
    static final String FORWARDING = "#1d4ed8";

    /** Of a monospaced font at 12 pixels, which is why text can be measured without one. */
    private static final double CHARACTER = 7.3;

    private static final int MAX_CHARACTERS = 60;
    private static final int CURVE = 70;
    private static final int MARGIN = 12;
    private static final int ROW_OF_UNCONNECTED = 1000;

    private final StringBuilder body = new StringBuilder();
    private double width;
    private double top = MARGIN;

    private GraphSvg() {}

    public static boolean fits(Graph graph) {
        return graph.nodes().size() + graph.edges().size() <= MAX_PARTS;
    }

    /** A graph that does not {@link #fits fit} gives a picture of a sentence that says so. */
    public static String render(Graph graph) {
        GraphSvg svg = new GraphSvg();
        if (fits(graph) && !graph.nodes().isEmpty()) {
            // An edge from the default exchange to each queue would cross the whole picture and say nothing new.
            svg.draw(new Graph(
                    graph.vhost(),
                    graph.nodes(),
                    graph.edges().stream()
                            .filter(edge -> !edge.from().isDefaultExchange())
                            .toList()));
        } else {
            String note = graph.nodes().isEmpty()
                    ? "There are no queues or exchanges."
                    : "Too large to draw. Narrow it to one exchange or queue.";
            svg.text(MARGIN, 2 * MARGIN, BINDING, "", note);
            svg.width = MARGIN + note.length() * CHARACTER;
            svg.top += 2 * MARGIN;
        }
        long width = Math.round(svg.width + MARGIN);
        long height = Math.round(svg.top);
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + width + "\" height=\"" + height
                + "\" viewBox=\"0 0 "
                + width + " " + height + "\" font-size=\"12\""
                + " font-family=\"ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace\">\n"
                + "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n" + svg.body + "</svg>\n";
    }

    private void draw(Graph graph) {
        Set<Node> seen = new HashSet<>();
        List<Set<Node>> parts = new ArrayList<>();
        List<Node> unconnected = new ArrayList<>();
        for (Node node : graph.nodes()) {
            if (graph.neighbours(node).isEmpty()) {
                unconnected.add(node);
            } else if (!seen.contains(node)) {
                parts.add(Reach.from(List.of(node), graph::neighbours));
                seen.addAll(parts.get(parts.size() - 1));
            }
        }
        parts.sort(Comparator.comparingInt(part -> -part.size()));
        parts.forEach(part -> draw(new Layout(graph, part)));
        double left = MARGIN;
        for (Node node : unconnected) {
            if (left > MARGIN && left + widthOf(node) > Math.max(width, ROW_OF_UNCONNECTED)) {
                left = MARGIN;
                top += Layout.BOX_HEIGHT + MARGIN;
            }
            box(node, left, top, widthOf(node), Layout.BOX_HEIGHT);
            left += widthOf(node) + MARGIN;
        }
        top += unconnected.isEmpty() ? 0 : Layout.BOX_HEIGHT + MARGIN;
    }

    /** Across one column: its labels begin at {@code labels}, and its boxes reach from {@code left} to {@code right}. */
    private record Span(double labels, double left, double right) {}

    private void draw(Layout layout) {
        List<Span> spans = new ArrayList<>();
        double x = MARGIN;
        for (List<Box> column : layout.columns) {
            double labels = column.stream()
                    .flatMap(box -> box.ports.stream())
                    .mapToDouble(route -> widthOf(route.edge().markedLabel()) + 2 * MARGIN)
                    .max()
                    .orElse(0);
            double boxes = column.stream()
                    .mapToDouble(box -> box.node == null ? 0 : widthOf(box.node))
                    .max()
                    .orElse(0);
            spans.add(new Span(x, x + labels, x + labels + boxes));
            x += labels + boxes + CURVE;
        }
        layout.routes.forEach(route -> edge(route, spans));
        for (List<Box> column : layout.columns) {
            for (Box box : column) {
                Span span = spans.get(box.column);
                if (box.node != null) {
                    box(box.node, span.left(), top + box.top, span.right() - span.left(), box.height());
                }
            }
        }
        top += layout.height() + 3 * MARGIN;
    }

    private void edge(Route route, List<Span> spans) {
        Edge edge = route.edge();
        Box first = route.boxes().get(0);
        Box last = route.last();
        Span end = spans.get(last.column);
        double endY =
                top + last.middle() + (last.ports.indexOf(route) - (last.ports.size() - 1) / 2.0) * Layout.ROW + 4;
        double startX = spans.get(first.column).right();
        // An edge that runs backwards points at the lower corner, clear of those that leave.
        double startY = top + (route.backwards() ? first.top + first.height() - 7 : first.middle());
        StringBuilder path = new StringBuilder("M" + point(startX, startY));
        double y = startY;
        for (Box box : route.boxes().subList(1, route.boxes().size())) {
            Span span = spans.get(box.column);
            double nextY = box.node == null ? top + box.middle() : endY;
            double bend = span.labels() - CURVE / 2.0;
            path.append("C" + point(bend, y) + " " + point(bend, nextY) + " " + point(span.labels(), nextY))
                    .append("H" + Math.round(box.node == null ? span.right() : span.left()));
            y = nextY;
        }
        String line = route.boxes().size() > 1
                ? path.toString()
                : "M" + point(end.left(), endY + 8) + "h-16a4 4 0 0 1 0 -8h16";
        String colour = edge.inCycle()
                ? CYCLE
                : switch (edge.kind()) {
                    case BINDING -> BINDING;
                    case ALTERNATE -> ALTERNATE;
                    case DEAD_LETTER -> DEAD_LETTER;
                    case SHOVEL, FEDERATION -> FORWARDING;
                };
        String arrow = route.backwards() ? point(startX, startY) + "l8 -4v8z" : point(end.left(), endY) + "l-8 -4v8z";
        String tip = edge.from().title() + " → " + edge.to().title() + " " + Phrases.some(edge.conditions(), 50);
        body.append("<g class=\"edge\"><title>" + Markup.xml(tip.strip()) + "</title>")
                .append("<path d=\"" + line + "\" fill=\"none\" stroke=\"" + colour + "\"")
                .append(edge.kind() == Edge.Kind.BINDING ? "/>" : " stroke-dasharray=\"5 3\"/>")
                .append("<path d=\"M" + arrow + "\" fill=\"" + colour + "\"/>");
        text(
                end.left() - MARGIN,
                endY - 4,
                colour.equals(BINDING) ? "#334155" : colour,
                " text-anchor=\"end\"",
                shorten(edge.markedLabel()));
        body.append("</g>\n");
    }

    private void box(Node node, double x, double y, double boxWidth, int height) {
        String paint = node.isMissing()
                ? "fill=\"#fef2f2\" stroke=\"" + FAULT + "\" stroke-dasharray=\"4 3\""
                : node.isExchange() ? "fill=\"#dbeafe\" stroke=\"#2563eb\"" : "fill=\"#f0fdf4\" stroke=\"#16a34a\"";
        body.append("<g class=\"" + node.kind() + "\"><title>" + Markup.xml(node.title() + " (" + node.detail() + ")")
                        + "</title>")
                .append("<rect x=\"" + Math.round(x) + "\" y=\"" + Math.round(y) + "\" width=\"" + Math.round(boxWidth))
                .append("\" height=\"" + height + "\" rx=\"" + (node.isExchange() ? 14 : 2) + "\" " + paint + "/>");
        double middle = y + height / 2.0;
        text(x + MARGIN, middle - 3, "#0f172a", " font-weight=\"bold\"", shorten(node.title()));
        text(x + MARGIN, middle + 12, node.isMissing() ? FAULT : "#475569", "", node.detail());
        body.append("</g>\n");
        width = Math.max(width, x + boxWidth);
    }

    private void text(double x, double y, String colour, String attributes, String text) {
        body.append("<text x=\"" + Math.round(x) + "\" y=\"" + Math.round(y) + "\" fill=\"" + colour + "\"" + attributes
                        + ">")
                .append(Markup.xml(text) + "</text>");
    }

    private static double widthOf(Node node) {
        return Math.max(widthOf(node.title()), node.detail().length() * CHARACTER) + 2 * MARGIN;
    }

    /** East Asian characters are about twice as wide. */
    private static double widthOf(String text) {
        return shorten(text).codePoints().map(code -> code < 0x2E80 ? 1 : 2).sum() * CHARACTER;
    }

    /** Names tend to differ at their ends, so the middle goes. The whole text is in the tooltip. */
    private static String shorten(String text) {
        int half = MAX_CHARACTERS / 2;
        return text.codePointCount(0, text.length()) <= MAX_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, half - 1)) + "…"
                        + text.substring(text.offsetByCodePoints(text.length(), -half));
    }

    private static String point(double x, double y) {
        return Math.round(x) + " " + Math.round(y);
    }
}
