package mqsh.topology.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.testing.Chromium;
import mqsh.topology.Topology;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GraphPageIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='taken'\"> & €";

    private static Chromium browser;

    @BeforeAll
    static void startBrowser() throws Exception {
        browser = new Chromium(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chromium"));
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @Test
    void everyKeyCanBeFoundAndFollowedByKeyboardOnANarrowScreen() throws Exception {
        Definitions.Builder definitions = Definitions.builder()
                .add(Section.EXCHANGES, "/", ExchangeDefinition.durable("jobs", "direct"))
                .add(Section.QUEUES, "/", QueueDefinition.durable(MARKUP, FieldTable.EMPTY));
        for (int i = 0; i < 1500; i++) {
            definitions.add(Section.QUEUES, "/", QueueDefinition.durable("worker-" + i, FieldTable.EMPTY));
            definitions.add(Section.BINDINGS, "/", Binding.toQueue("jobs", "worker-" + i, "job." + i));
            definitions.add(Section.BINDINGS, "/", Binding.toQueue("jobs", MARKUP, "job." + i));
        }
        openGraph(definitions);
        browser.resize(390, 800);
        browser.awaitText("#summary", "1 exchange, 1,501 queues");
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(390);

        for (String key : List.of("/", "j", "o", "b", ".", "1", "4", "9")) {
            browser.press(key);
        }
        browser.awaitText("#summary", "11 keys");
        browser.press("Enter");
        browser.awaitText("#summary", "The key job.149:");
        assertThat(browser.texts("#graph .name")).containsExactly("jobs", MARKUP, "worker-149");
        assertThat(browser.texts("img")).isEmpty();
        browser.press("Escape");
        browser.awaitText("#summary", "1,501 queues");
    }

    @Test
    void inThePictureNoBoxesOverlapAndNoTwoSourcesShareAnUprightLine() throws Exception {
        Random random = new Random(5);
        Definitions.Builder definitions = Definitions.builder();
        for (int ring = 0; ring < 20; ring++) {
            String name = "e" + ring + ".";
            for (int i = 0; i < 12; i++) {
                definitions.add(Section.EXCHANGES, "/", ExchangeDefinition.durable(name + i, "topic"));
                for (int to : new int[] {(i + 1) % 12, random.nextInt(12)}) {
                    definitions.add(
                            Section.BINDINGS, "/", new Binding(name + i, name + to, true, "k", FieldTable.EMPTY));
                }
            }
        }
        Graph graph = openGraph(definitions);
        browser.click("#as-picture");

        assertThat(browser.texts("svg .node")).hasSameSizeAs(graph.nodes());
        assertThat(browser.texts("svg .edge")).hasSameSizeAs(graph.edges());
        assertThat(browser.evaluate("""
                [...document.querySelectorAll('svg rect')].map(box => box.getBoundingClientRect()).flatMap((a, i, all) =>
                  all.slice(0, i).filter(b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))
                """)).isEmpty();
        assertThat(browser.evaluate("""
                [...document.querySelectorAll('svg > g')].flatMap(part => [...part.querySelectorAll('.edge')].flatMap(edge => {
                  const path = edge.querySelector('.line').getAttribute('d');
                  let y = Number(path.match(/^M\\S+ ([^Hh]+)/)[1]);
                  return [...path.matchAll(/H([^q]+)q(\\S+) [^V]+V([^q]+)q0 (\\S+)/g)].map(step => {
                    const [x, radius, end, down] = step.slice(1).map(Number);
                    const ends = [y, y = end + down].sort((a, b) => a - b);
                    return { from: edge.textContent.split(' ')[0], x: Math.round(x + radius), ends };
                  });
                }).flatMap((a, i, all) => all.slice(0, i).filter(b =>
                  a.from !== b.from && a.x === b.x && a.ends[0] < b.ends[1] && b.ends[0] < a.ends[1])))
                """)).isEmpty();
    }

    private static Graph openGraph(Definitions.Builder definitions) throws Exception {
        Graph graph = Graph.of(Topology.of(definitions.build(), "/"), Map.of());
        Path file = Files.createTempFile(Path.of("target").toAbsolutePath(), "graph", ".html");
        browser.open(Files.writeString(file, GraphPage.render("Topology", List.of(graph)))
                .toUri()
                .toString());
        browser.awaitText("#summary", "exchange");
        return graph;
    }
}
