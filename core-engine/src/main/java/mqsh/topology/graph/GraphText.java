package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Graphs in the languages of other tools, with one cluster for each virtual host if there are several. */
public final class GraphText {
    private static final String CYCLE = "#9333ea";
    private static final String FAULT = "#dc2626";

    private GraphText() {}

    public static String mermaid(List<Graph> graphs) {
        StringBuilder text = new StringBuilder("flowchart LR\n");
        List<String> cycleEdges = new ArrayList<>();
        int edgeCount = 0;
        for (int g = 0; g < graphs.size(); g++) {
            Graph graph = graphs.get(g);
            Map<Node, String> ids = ids(graph, g);
            text.append(graphs.size() == 1 ? "" : "subgraph v" + g + "[\"" + Markup.mermaid(graph.vhost()) + "\"]\n");
            for (Node node : graph.nodes()) {
                String label = "\"" + Markup.mermaid(node.title()) + "<br/>" + Markup.mermaid(node.detail()) + "\"";
                text.append("  " + ids.get(node) + (node.isExchange() ? "{{" + label + "}}" : "[" + label + "]"))
                        .append(node.isMissing() ? ":::missing\n" : "\n");
            }
            for (Edge edge : graph.edges()) {
                String label = edge.markedLabel().isEmpty() ? "" : "|\"" + Markup.mermaid(edge.markedLabel()) + "\"|";
                String arrow = edge.kind() == Edge.Kind.BINDING ? " -->" : " -.->";
                text.append("  " + ids.get(edge.from()) + arrow + label + " " + ids.get(edge.to()) + "\n");
                if (edge.inCycle()) {
                    cycleEdges.add(String.valueOf(edgeCount));
                }
                edgeCount++;
            }
            text.append(graphs.size() == 1 ? "" : "end\n");
        }
        if (!cycleEdges.isEmpty()) {
            text.append("  linkStyle " + String.join(",", cycleEdges) + " stroke:" + CYCLE + "\n");
        }
        return text.append("  classDef missing stroke:" + FAULT + ",stroke-dasharray:4\n")
                .toString();
    }

    public static String dot(List<Graph> graphs) {
        StringBuilder text = new StringBuilder("digraph topology {\n  rankdir=LR;\n");
        for (int g = 0; g < graphs.size(); g++) {
            Graph graph = graphs.get(g);
            Map<Node, String> ids = ids(graph, g);
            text.append(
                    graphs.size() == 1
                            ? ""
                            : "subgraph cluster_" + g + " {\n  label=\"" + Markup.dot(graph.vhost()) + "\";\n");
            for (Node node : graph.nodes()) {
                text.append("  " + ids.get(node) + " [label=\"" + Markup.dot(node.title()) + "\\n"
                                + Markup.dot(node.detail()))
                        .append(node.isExchange() ? "\", shape=hexagon" : "\", shape=box")
                        .append(node.isMissing() ? ", style=dashed, color=\"" + FAULT + "\"];\n" : "];\n");
            }
            for (Edge edge : graph.edges()) {
                text.append("  " + ids.get(edge.from()) + " -> " + ids.get(edge.to()))
                        .append(" [label=\"" + Markup.dot(edge.markedLabel()) + "\"")
                        .append(edge.kind() == Edge.Kind.BINDING ? "" : ", style=dashed")
                        .append(edge.inCycle() ? ", color=\"" + CYCLE + "\"];\n" : "];\n");
            }
            text.append(graphs.size() == 1 ? "" : "}\n");
        }
        return text.append("}\n").toString();
    }

    private static Map<Node, String> ids(Graph graph, int number) {
        Map<Node, String> ids = new HashMap<>();
        graph.nodes().forEach(node -> ids.put(node, "n" + number + "_" + ids.size()));
        return ids;
    }
}
