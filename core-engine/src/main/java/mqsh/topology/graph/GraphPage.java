package mqsh.topology.graph;

import java.util.List;

/** An HTML page of graphs, each with its tree below it. The page has no script and loads nothing. */
public final class GraphPage {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            body { font: 15px system-ui, sans-serif; color: #0f172a; background: #fff; margin: 24px; }
            h1 { font-size: 20px; overflow-wrap: anywhere; }
            h2 { font-size: 16px; margin-top: 28px; }
            h2 small, summary { color: #475569; font-weight: normal; }
            .legend span { margin-right: 18px; white-space: nowrap; }
            .graph { overflow-x: auto; }
            .graph svg { display: block; }
            #fit:checked ~ .graph svg { max-width: 100%; height: auto; }
            .edge:hover path { stroke-width: 3; }
            .edge:hover text { font-weight: bold; }
            </style>
            """;

    private GraphPage() {}

    public static String render(String title, List<Graph> graphs) {
        StringBuilder page = new StringBuilder(HEAD)
                .append("<title>" + Markup.xml(title) + "</title>\n<h1>" + Markup.xml(title)
                        + "</h1>\n<p class=\"legend\">")
                .append(legend(GraphSvg.BINDING, "── binding"))
                .append(legend(GraphSvg.DEAD_LETTER, "╌╌ dead letters"))
                .append(legend(GraphSvg.ALTERNATE, "╌╌ alternate exchange"))
                .append(legend(GraphSvg.CYCLE, "── part of a cycle"))
                .append(legend(GraphSvg.FAULT, "⬚ missing"))
                .append("</p>\n<input type=\"checkbox\" id=\"fit\"> <label for=\"fit\">Fit to the window</label>\n");
        for (Graph graph : graphs) {
            long exchanges = graph.nodes().stream()
                    .filter(node -> node.isExchange() && !node.isMissing())
                    .count();
            long queues = graph.nodes().stream()
                    .filter(node -> !node.isExchange() && !node.isMissing())
                    .count();
            page.append("<h2>Virtual host " + Markup.xml(graph.vhost()))
                    .append(" <small>exchanges: " + exchanges + ", queues: " + queues + "</small></h2>\n")
                    .append("<div class=\"graph\">" + GraphSvg.render(graph) + "</div>\n")
                    .append(GraphSvg.fits(graph) ? "<details>" : "<details open>")
                    .append("<summary>As a tree</summary><pre>\n");
            GraphTree.render(
                    graph,
                    (part, text) -> Markup.xml(text),
                    line -> page.append(line).append('\n'));
            page.append("</pre></details>\n");
        }
        return page.append("</html>\n").toString();
    }

    private static String legend(String colour, String text) {
        return "<span style=\"color: " + colour + "\">" + text + "</span>";
    }
}
