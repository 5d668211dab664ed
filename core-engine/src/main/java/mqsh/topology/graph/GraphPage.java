package mqsh.topology.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import mqsh.model.FieldJson;
import mqsh.model.FieldValue;

/** Graphs as one HTML file that loads nothing. Where scripts are off, it shows them as trees. */
public final class GraphPage {
    /** The scripts, each after those that it imports. They are joined into one module, so their top-level names must differ. */
    public static final List<String> SCRIPTS =
            List.of("dom.js", "topology.js", "layout.js", "picture.js", "routes.js", "explorer.js");

    public static final String STYLE = "explorer.css";

    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
            <title>%s</title>
            <style>
            %s</style>
            <header><h1>%2$s</h1><label>Virtual host <select id="vhost"></select></label></header>
            <noscript><pre>
            %s</pre></noscript>
            <main id="topology"></main>
            <script type="application/json" id="graphs">%s</script>
            <script type="module">%s</script>
            </html>
            """;

    private GraphPage() {}

    public static String render(String title, List<Graph> graphs) {
        // In ASCII, the script keeps its hash when a shell saves the file in another encoding.
        String script = escape(
                Stream.concat(SCRIPTS.stream(), Stream.of("file.js"))
                        .flatMap(name -> resource(name).lines())
                        .filter(line -> !line.startsWith("import "))
                        .collect(joining("\n")),
                code -> code > '~');
        return PAGE.formatted(sha256(script), Markup.xml(title), resource(STYLE), trees(graphs), json(graphs), script);
    }

    /** One of {@link #SCRIPTS}, or {@link #STYLE}. */
    public static String resource(String name) {
        try (InputStream in = requireNonNull(GraphPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String trees(List<Graph> graphs) {
        StringBuilder trees = new StringBuilder();
        for (Graph graph : graphs) {
            trees.append("Virtual host " + Markup.xml(graph.vhost()) + "\n");
            GraphTree.render(graph, (part, text) -> Markup.xml(text), line -> trees.append("  " + line + "\n"));
        }
        return trees.toString();
    }

    /** Escapes {@code <}, so that no name can close the script element. */
    private static String json(List<Graph> graphs) {
        StringWriter json = new StringWriter();
        try (JsonGenerator out = new JsonFactory().createGenerator(json)) {
            FieldJson.write(
                    out,
                    new FieldValue.Array(
                            graphs.stream().<FieldValue>map(GraphJson::of).toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return escape(json.toString(), code -> code == '<' || code > '~');
    }

    /** Uses the Unicode escape that JavaScript and JSON strings share. */
    private static String escape(String text, IntPredicate which) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char code = text.charAt(i);
            if (which.test(code)) {
                escaped.append("\\u%04x".formatted((int) code));
            } else {
                escaped.append(code);
            }
        }
        return escaped.toString();
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
