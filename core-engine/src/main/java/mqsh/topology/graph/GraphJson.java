package mqsh.topology.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;

/**
 * A graph as {@code topology.js} reads it. An edge has all its keys, and names its ends by their indexes in the list of
 * nodes.
 */
public final class GraphJson {
    private GraphJson() {}

    public static FieldTable of(Graph graph) {
        Map<Node, Integer> places = new HashMap<>();
        List<FieldValue> nodes = new ArrayList<>();
        for (Node node : graph.nodes()) {
            places.put(node, nodes.size());
            nodes.add(FieldTable.builder()
                    .put("kind", node.kind())
                    .put("name", node.name())
                    .put("title", node.title())
                    .put("detail", node.detail())
                    .put("missing", node.isMissing())
                    .put("elsewhere", node.isElsewhere())
                    .build());
        }
        List<FieldValue> edges = new ArrayList<>();
        for (Edge edge : graph.edges()) {
            edges.add(FieldTable.builder()
                    .put("from", Objects.requireNonNull(places.get(edge.from())))
                    .put("to", Objects.requireNonNull(places.get(edge.to())))
                    .put("kind", edge.kind().name().toLowerCase(Locale.ROOT))
                    .put("keys", FieldValue.ofTexts(edge.conditions()))
                    .put("cycle", edge.inCycle())
                    .build());
        }
        return FieldTable.builder()
                .put("vhost", graph.vhost())
                .put("nodes", new FieldValue.Array(nodes))
                .put("edges", new FieldValue.Array(edges))
                .build();
    }
}
