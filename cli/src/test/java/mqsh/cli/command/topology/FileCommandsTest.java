package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a file, nothing may need a broker: the URL here is not even valid. */
class FileCommandsTest {
    private static final String SHOP = """
            policies:
              - {name: fallback, pattern: ^events$, definition: {alternate-exchange: rest}}
              - {name: retry, pattern: ^billing$, definition: {dead-letter-exchange: amq.fanout}}
            exchanges:
              - {name: events, type: topic}
              - {name: orders, type: topic}
              - {name: rest, type: fanout}
              - {name: shards, type: x-consistent-hash}
              - {name: plugin, type: x-random}
              - {name: inner, type: fanout, internal: true}
            queues:
              - {name: billing}
              - {name: wait, arguments: {x-message-ttl: 30000, x-dead-letter-exchange: orders}}
              - {name: lost}
              - {name: s1}
            bindings:
              - {source: events, destination: orders, destination_type: exchange, routing_key: order.#}
              - {source: orders, destination: billing, routing_key: order.eu.*}
              - {source: orders, destination: biling, routing_key: order.uk.*}
              - {source: amq.fanout, destination: wait}
              - {source: rest, destination: lost}
              - {source: shards, destination: s1, routing_key: 1}
              - {source: shards, destination: rest, destination_type: exchange, routing_key: 1}
              - {source: plugin, destination: s1}
            """;

    @TempDir
    Path home;

    private Cli mqsh;

    @BeforeEach
    void writeFile() throws Exception {
        Files.writeString(home.resolve("shop.yaml"), SHOP);
        mqsh = Cli.in(home).on("not a URL");
    }

    @Test
    void routeShowsThePathAndWhatHappensOnDeath() {
        assertThat(route("-e", "events", "-k", "order.eu.new").assertOk().out()).isEqualTo("""
                Reaches 1 queue:
                  billing (policy 'retry')
                    events --[order.#]--> orders --[order.eu.*]--> billing
                    if rejected or expired: to exchange 'amq.fanout' (policy 'retry') with key 'order.eu.new', and so to 'wait'
                      in 'wait', if rejected or expired (after 30s): to exchange 'orders' with key 'order.eu.new', and so to 'billing' (a loop)
                """);
        assertThat(route("-e", "events", "-k", "other").assertOk().out())
                .contains("events --[alternate exchange, by policy 'fallback']--> rest --> lost");
    }

    @Test
    void routeNamesTheCopyHeaderThatMadeTheDifference() {
        JsonNode route = route("-e", "", "-k", "s1", "-H", "BCC:json=[\"lost\",\"nope\"]", "-o", "json")
                .assertOk()
                .json();

        assertThat(route.path("queues")).hasToString("[\"lost\",\"s1\"]");
        assertThat(route.findValuesAsText("via")).containsExactly("BCC", "binding");
        route("-e", "", "-H", "CC=lost").assertFailed(2, "CC:json");
    }

    @Test
    void routeShowsNearMissesAndVoidBindings() {
        assertThat(route("-e", "events", "-k", "order.uk.new")
                        .assertFailed(4, "no queue")
                        .out())
                .containsSubsequence(
                        "exchange 'orders' has no binding that matches",
                        "Near misses",
                        "there is no queue 'biling'",
                        "word 2 is 'uk', not 'eu'");
    }

    @Test
    void routeSaysWhyNotThatQueue() {
        assertThat(route("-e", "events", "-k", "ordre.eu.new", "--queue", "billing")
                        .assertOk()
                        .out())
                .containsSubsequence(
                        "Does not reach 'billing'",
                        "events --[order.#]--> orders",
                        "word 1 is 'ordre', not 'order'",
                        "It reaches 'lost'");
        assertThat(route("-e", "events", "-k", "order.eu.new", "--queue", "lost")
                        .out())
                .contains("only what matches no binding");
        assertThat(route("-e", "rest", "--queue", "billing").out())
                .contains("nothing leads from exchange 'rest' to exchange 'orders'");
        route("-e", "rest", "--queue", "lsot").assertFailed(4, "Did you mean 'lost'?");
        route("-e", "evnets").assertFailed(4, "Did you mean 'events'?");
    }

    @Test
    void routeNeverGuesses() {
        JsonNode hashed =
                route("-e", "shards", "-k", "k", "-o", "json").assertOk().json();

        assertThat(hashed.path("queues")).isEmpty();
        assertThat(hashed.at("/one_of/0/queues")).hasToString("[\"lost\",\"s1\"]");
        assertThat(route("-e", "shards").out()).contains("one of these");
        assertThat(route("-e", "plugin").assertFailed(7, "unknown").out()).doesNotContain("s1");
        route("-e", "inner").assertFailed(6, "internal");
    }

    @Test
    void lintNamesThePlaceAndTheFixAndOnlyErrorsFail() {
        assertThat(mqsh.run("topology", "lint", "shop.yaml", "--errors-only")
                        .assertFailed(1, "1 error")
                        .out())
                .isEqualTo("""
                shop.yaml:19:5: error: binding 'orders' -> 'biling' with key 'order.uk.*': there is no queue 'biling' [missing-destination]
                  fix: if 'billing' is meant, correct the name; else declare the queue, or remove the binding
                """);
        assertThat(mqsh.withInput(SHOP.replace("biling", "billing"))
                        .ok("topology", "lint", "-", "-o", "json")
                        .json()
                        .findValuesAsText("severity"))
                .containsOnly("advice");
    }

    @Test
    void diffShowsChangesAndTheirImpact() {
        Outcome diff = mqsh.withInput(SHOP.replace("order.eu.*", "order.eu")).run("topology", "diff", "shop.yaml", "-");

        assertThat(diff.assertFailed(1, "2 differences").out())
                .contains(
                        "+ binding 'orders' -> 'billing' with key 'order.eu'",
                        "'order.eu.x' no longer reaches 'billing' from exchange 'events'");
        mqsh.withInput("vhosts: [{name: shop}]\n" + SHOP).ok("topology", "diff", "shop.yaml", "-");
    }

    @Test
    void aFileWithSeveralVirtualHostsNeedsAChoice() {
        Cli two = mqsh.withInput("queues: [{name: q, vhost: a}, {name: r, vhost: b}]");

        two.run("route", "-e", "", "-k", "q", "--definitions", "-").assertFailed(2, "--vhost: 'a', 'b'");
        assertThat(mqsh.withInput("queues: [{name: q, vhost: a}, {name: r, vhost: b}]")
                        .ok("topology", "show", "-", "--vhost", "b")
                        .out())
                .contains("r (queue)")
                .doesNotContain("q (queue)");
    }

    @Test
    void namesCannotActOnATerminal() {
        for (String command : new String[] {"show", "lint"}) {
            Outcome shown = mqsh.withInput("{\"queues\": [{\"name\": \"\\u001b]0;x\"}]}")
                    .ok("topology", command, "-");

            assertThat(shown.out()).contains("\\u001b]0;x").doesNotContain("\033");
        }
    }

    @Test
    void aMalformedFileIsAUsageErrorWithItsPlace() throws Exception {
        Files.writeString(home.resolve("bad.json"), "{\n \"queues\": [}");
        for (String command : new String[] {"show", "lint", "diff", "apply"}) {
            mqsh.run("topology", command, "bad.json").assertFailed(2, "bad.json: line 2, column 13");
        }
        mqsh.run("topology", "lint", "absent.json").assertFailed(2, "no such file");
    }

    @Test
    void whatRabbitMq4RefusesIsAnErrorUnlessTheFileOrTheUserNamesAnOlderVersion() {
        String file = "queues: [{name: q, arguments: {x-queue-version: 1}}]\n";

        assertThat(mqsh.withInput(file)
                        .run("topology", "lint", "-")
                        .assertFailed(1, "1 error")
                        .out())
                .contains("x-queue-version", "[refused-by-4]");
        assertThat(mqsh.withInput(file + "rabbit_version: 3.13.7")
                        .ok("topology", "lint", "-")
                        .out())
                .contains("advice: queue 'q': x-queue-version");
        mqsh.withInput(file).ok("topology", "lint", "-", "--rabbitmq-version", "3.13");
        mqsh.withInput(file)
                .run("topology", "lint", "-", "--rabbitmq-version", "new")
                .assertFailed(2, "'new'");
    }

    @Test
    void aPolicyThatTheQueuesTypeSkipsIsNamedAndTheNextOneCounts() {
        String file = """
        policies:
          - {name: lazy, pattern: ., priority: 1, definition: {queue-mode: lazy}}
          - {name: ttl, pattern: '^jobs[[:digit:]]$', definition: {message-ttl: 60000}}
        queues: [{name: jobs1, arguments: {x-queue-type: quorum}}]
        """;

        assertThat(mqsh.withInput(file).ok("topology", "lint", "-").out()).contains("'queue-mode'", "[skipped-policy]");
        assertThat(mqsh.withInput(file)
                        .ok("route", "-e", "", "-k", "jobs1", "--definitions", "-", "-o", "json")
                        .json()
                        .at("/routes/0/message_ttl")
                        .asLong())
                .isEqualTo(60_000);
    }

    @Test
    void showMarksASettingOfTheWrongType() {
        Cli file = mqsh.withInput("""
        policies: [{name: p, pattern: ^b, definition: {message-ttl: '5'}}]
        queues: [{name: a, arguments: {x-message-ttl: '60000'}}, {name: b}]
        """);

        assertThat(file.ok("topology", "show", "-").out()).contains("invalid x-message-ttl", "invalid policy 'p'");
    }

    @Test
    void routeDoesNotGuessWhichOfTwoPoliciesWins() {
        String file = """
        policies:
          - {name: a, pattern: ., definition: {max-length: 1}}
          - {name: b, pattern: ., definition: {alternate-exchange: amq.fanout}}
        queues: [{name: q}]
        bindings: [{source: amq.direct, destination: q, routing_key: k}, {source: amq.fanout, destination: q}]
        """;

        mqsh.withInput(file)
                .run("route", "-e", "amq.direct", "-k", "other", "--definitions", "-")
                .assertFailed(7, "another alternate exchange");
        assertThat(mqsh.withInput(file)
                        .ok("route", "-e", "amq.direct", "-k", "k", "--definitions", "-")
                        .err())
                .contains("another policy for 'q'");
    }

    @Test
    void aKubernetesManifestGetsAHint() {
        String secret = "apiVersion: v1\nkind: Secret\ndata: {load_definition.json: e30=}\n";

        mqsh.withInput(secret)
                .run("topology", "lint", "-")
                .assertFailed(2, "Kubernetes Secret", ".data[\"load_definition.json\"]", "base64 -d");
        mqsh.withInput(secret + "---\n" + secret).run("topology", "lint", "-").assertFailed(2, "Kubernetes");
    }

    private Outcome route(String... arguments) {
        return mqsh.run(Stream.concat(Stream.of("route", "--definitions", "shop.yaml"), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
