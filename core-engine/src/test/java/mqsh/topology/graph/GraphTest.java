package mqsh.topology.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.topology.Topology;
import mqsh.topology.Yaml;
import mqsh.topology.forward.Forwardings;
import org.junit.jupiter.api.Test;

class GraphTest {
    private static final Topology SHOP = Yaml.topology("""
            exchanges: [{name: a, type: fanout}, {name: b, type: fanout}, {name: t, type: topic, arguments: {alternate-exchange: gone}}]
            queues: [{name: q, arguments: {x-dead-letter-exchange: t}}, {name: r}, {name: alone}]
            bindings:
              - {source: a, destination: b, destination_type: exchange}
              - {source: b, destination: a, destination_type: exchange}
              - {source: b, destination: q}
              - {source: t, destination: r, routing_key: x.*}
              - {source: t, destination: r, routing_key: y}
            """);

    @Test
    void theTreeEndsAndMarksTheCycle() {
        assertThat(tree(Graph.of(SHOP, Map.of("r", new Graph.Depth(3, 1))))).isEqualTo("""
                t (topic)
                ├─ x.*, y → r (queue, 3 messages, 1 consumer)
                └─ alternate → gone (missing exchange)
                a (fanout)
                └─ b (fanout) ↺ cycle
                   ├─ a (fanout) ↺ cycle see above
                   └─ q (queue)
                      └─ dead letters → t (topic)
                queues without a binding
                └─ alone (queue)
                """);
    }

    @Test
    void narrowsToWhatLeadsToAndFromOneNode() {
        assertThat(Graph.around(SHOP, Map.of(), Forwardings.NONE, false, "r")
                        .orElseThrow()
                        .nodes())
                .extracting(Node::name)
                .containsExactly("t", "q", "r");
        assertThat(Graph.around(SHOP, Map.of(), Forwardings.NONE, true, "amq.topic")
                        .orElseThrow()
                        .nodes())
                .hasSize(1);
        assertThat(Graph.around(SHOP, Map.of(), Forwardings.NONE, false, "nope"))
                .isEmpty();
    }

    @Test
    void aNameStaysTextInEveryLanguage() {
        List<Graph> graphs = List.of(Graph.of(Yaml.topology("""
                queues: [{name: &n "\\"]</svg><script>&\\\\\\e\\n"}]
                bindings: [{source: amq.topic, destination: *n, routing_key: *n}]
                """), Map.of()));

        assertThat(GraphPage.render("</title><script>", graphs))
                .doesNotContain("<script>", "</svg>")
                .contains("\\u003c/svg>\\u003cscript>");
        assertThat(GraphText.mermaid(graphs)).contains("[\"#34;]#60;/svg#62;#60;script#62;#38;#92;U+001BU+000A<br/>");
        assertThat(GraphText.dot(graphs)).contains("label=\"\\\"]</svg><script>&amp;\\\\U+001BU+000A\\n");
    }

    @Test
    void aChainOfThousandsOfExchangesNeedsNoDeepStack() {
        Definitions.Builder definitions = Definitions.builder();
        for (int i = 0; i < 20_000; i++) {
            definitions.add(Section.EXCHANGES, "/", ExchangeDefinition.durable("e" + i, "fanout"));
            definitions.add(
                    Section.BINDINGS, "/", new Binding("e" + i, "e" + (i + 1) % 20_000, true, "", FieldTable.EMPTY));
        }
        Graph graph = Graph.of(Topology.of(definitions.build(), "/"), Map.of());

        assertThat(graph.edges()).hasSize(20_000).allMatch(Edge::inCycle);
        assertThat(tree(graph).lines()).allMatch(line -> line.length() < 100);
    }

    private static String tree(Graph graph) {
        List<String> lines = new ArrayList<>();
        GraphTree.render(graph, (part, text) -> text, lines::add);
        return String.join("\n", lines) + "\n";
    }
}
