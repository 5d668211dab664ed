package mqsh.cli.command.topology;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.topology.Topology;
import mqsh.topology.forward.Forwardings;
import mqsh.topology.graph.Edge;
import mqsh.topology.graph.Graph;
import mqsh.topology.graph.GraphPage;
import mqsh.topology.graph.GraphText;
import mqsh.topology.graph.GraphTree;
import mqsh.topology.graph.Node;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Draw the exchanges, queues and bindings of the broker or of a file.",
        footer = {
            "mqsh topology show",
            "mqsh topology show definitions.json --queue billing",
            "mqsh topology show --format html > topology.html",
            "mqsh topology show --format dot | dot -Tpng > topology.png"
        })
final class ShowTopology implements Action.Reads {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = DefinitionsFile.HELP + " Default: the broker.")
    private @Nullable String file;

    @Option(names = "--format", paramLabel = "FORMAT", description = "tree (the default), mermaid, dot or html.")
    private String format = "tree";

    @Option(
            names = {"-e", "--exchange"},
            paramLabel = "EXCHANGE",
            description = "Only what leads to and from this exchange.")
    private @Nullable String exchange;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Only what leads to and from this queue.")
    private @Nullable String queue;

    private final Map<String, Graph.Depth> depths = new HashMap<>();

    @Override
    public void run(Invocation invocation) {
        String form = format.toLowerCase(Locale.ROOT);
        Output out = invocation.out();
        if (!List.of("tree", "mermaid", "dot", "html").contains(form)) {
            throw new UsageException("'" + format + "' is not a format. Choose tree, mermaid, dot or html");
        }
        if (exchange != null && queue != null) {
            throw new UsageException("give --exchange or --queue, not both");
        }
        if (out.isJson() && !form.equals("tree")) {
            throw new UsageException("give -o json or --format, not both");
        }
        DefinitionsFile source = file == null ? null : DefinitionsFile.read(file, invocation);
        Collection<Topology> topologies = source == null
                ? List.of(live(invocation))
                : Topology.byVhost(source.definitions()).values();
        String name = source == null ? invocation.broker().name() : source.name();
        List<Graph> graphs = graphs(
                topologies,
                source == null ? topology -> LiveForwardings.around(topology, invocation) : source::forwardingsAround,
                (source == null ? "on " : "in ") + name);
        switch (out.isJson() ? "json" : form) {
            case "json" -> out.json(json(graphs));
            case "mermaid" -> out.line(GraphText.mermaid(graphs).stripTrailing());
            case "dot" -> out.line(GraphText.dot(graphs).stripTrailing());
            case "html" ->
                out.line(GraphPage.render("Topology of " + name, graphs).stripTrailing());
            default -> graphs.forEach(graph -> tree(graph, graphs.size() > 1, invocation));
        }
    }

    private Topology live(Invocation invocation) {
        Topology topology = new LiveDefinitions(invocation.management()).topology();
        for (JsonNode row : invocation.require(QueueAdmin.class, "list queues").list()) {
            depths.put(
                    row.path("name").asText(),
                    new Graph.Depth(
                            row.path("messages").asLong(), row.path("consumers").asLong()));
        }
        return topology;
    }

    private List<Graph> graphs(
            Collection<Topology> topologies, Function<Topology, Forwardings> forwardings, String place) {
        boolean isExchange = exchange != null;
        String focus = isExchange ? exchange : queue;
        List<Graph> graphs = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (Topology topology : topologies) {
            if (focus == null) {
                graphs.add(Graph.of(topology, depths, forwardings.apply(topology)));
            } else {
                Graph.around(topology, depths, forwardings.apply(topology), isExchange, focus)
                        .ifPresent(graphs::add);
                known.addAll(isExchange ? topology.exchangeNames() : topology.queueNames());
            }
        }
        if (focus != null && graphs.isEmpty()) {
            throw Suggestions.missing(isExchange ? "exchange" : "queue", focus, place, known);
        }
        return graphs;
    }

    private static void tree(Graph graph, boolean named, Invocation invocation) {
        Output out = invocation.out();
        if (named) {
            out.line(out.styled(Style.BOLD, "Virtual host " + graph.vhost())
                    + (graph.nodes().isEmpty() ? " (empty)" : ""));
        } else if (graph.nodes().isEmpty()) {
            invocation
                    .notices()
                    .info("Virtual host '" + graph.vhost() + "' has no queues, and only the built-in exchanges.");
        }
        GraphTree.render(
                graph,
                (part, text) -> switch (part) {
                    case EXCHANGE -> out.styled(Style.CYAN, text);
                    case QUEUE -> out.styled(Style.GREEN, text);
                    case DETAIL -> out.styled(Style.DIM, text);
                    case FAULT -> out.styled(Style.RED, text);
                    case CONDITION -> Escapes.line(text);
                },
                line -> out.line(named ? "  " + line : line));
    }

    private ObjectNode json(List<Graph> graphs) {
        ObjectNode json = Json.object();
        ArrayNode exchanges = json.putArray("exchanges");
        ArrayNode queues = json.putArray("queues");
        ArrayNode elsewhere = json.putArray("elsewhere");
        ArrayNode edges = json.putArray("edges");
        for (Graph graph : graphs) {
            for (Node node : graph.nodes()) {
                if (node.isElsewhere()) {
                    elsewhere.addObject().put("name", node.name()).put("type", node.kind());
                    continue;
                }
                ObjectNode row = (node.isExchange() ? exchanges : queues).addObject();
                row.put("vhost", graph.vhost())
                        .put("name", node.name())
                        .put("type", node.type())
                        .put("missing", node.isMissing());
                Graph.Depth depth = node.isExchange() ? null : depths.get(node.name());
                if (depth != null) {
                    row.put("messages", depth.messages()).put("consumers", depth.consumers());
                }
            }
            for (Edge edge : graph.edges()) {
                ObjectNode row = edges.addObject()
                        .put("vhost", graph.vhost())
                        .put("kind", edge.kind().name().toLowerCase(Locale.ROOT))
                        .put("source", edge.from().name())
                        .put("destination", edge.to().name())
                        .put("destination_type", edge.to().kind())
                        .put("cycle", edge.inCycle());
                edge.conditions().forEach(row.putArray("conditions")::add);
            }
        }
        return json;
    }
}
