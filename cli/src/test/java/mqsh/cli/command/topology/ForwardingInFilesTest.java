package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingInFilesTest {
    private static final String FILE = """
            exchanges: [{vhost: /, name: shop, type: topic}, {vhost: eu, name: mirror, type: topic}]
            queues: [{vhost: /, name: orders}, {vhost: eu, name: refunds}]
            bindings:
              - {vhost: /, source: shop, destination: orders, routing_key: 'order.*'}
              - {vhost: eu, source: mirror, destination: refunds, routing_key: 'refund.*'}
            policies: [{vhost: eu, name: f, pattern: ^mirror, definition: {federation-upstream: main}}]
            parameters:
              - {vhost: eu, component: federation-upstream, name: main, value: {uri: 'amqp://', exchange: shop}}
              - {vhost: /, component: shovel, name: away,
                 value: {src-uri: 'amqp://', src-queue: orders, dest-uri: 'amqps://app:s3cret@mq2/a%2Fb', dest-queue: intake}}
              - {vhost: eu, component: shovel, name: audit,
                 value: {src-uri: 'amqp:///%2F', src-exchange: shop, src-exchange-key: '*.big', dest-uri: 'amqp:///eu', dest-queue: refunds}}
              - {vhost: /, component: shovel, name: foreign,
                 value: {src-uri: 'amqp://mq3', src-queue: orders, dest-uri: 'amqp://mq4', dest-queue: other, ack-mode: no-ack}}
            """;

    @TempDir
    Path home;

    private Outcome run(String line) {
        return Cli.in(home).withInput(FILE).run(line.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"order.small, away", "order.big, audit away", "refund.small, main", "other.big, audit"})
    void routeNamesWhatCarriesTheMessageOn(String key, String names) {
        JsonNode route = run("route -e shop -k " + key + " --definitions - -o json")
                .assertOk()
                .json();
        assertThat(route.path("forwarded")
                        .valueStream()
                        .map(row -> row.path("name").asText()))
                .containsExactly(names.split(" "));
    }

    @Test
    void whatNothingTakesIsStillUnroutable() {
        run("route -e shop -k other.small --definitions -").assertFailed(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree", "mermaid", "dot", "html"})
    void showHasTheFarEndsAndNoPassword(String format) {
        assertThat(run("topology show - --format " + format).assertOk().out())
                .contains("away", "mq2")
                .doesNotContain("s3cret", "foreign");
    }

    @Test
    void lintFindsAShovelThatDoesNotWaitForConfirms() {
        assertThat(run("topology lint - --errors-only")
                        .assertFailed(1, "1 error")
                        .out())
                .contains("'foreign'", "unsafe-forwarding");
    }
}
