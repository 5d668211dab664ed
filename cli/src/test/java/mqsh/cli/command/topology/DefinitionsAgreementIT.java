package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.junit.BrokerExtension;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code lint} and {@code --dry-run} foretell what the broker says to each entry when nothing is checked first. */
class DefinitionsAgreementIT {
    private static final List<String> ARGUMENTS = entries("""
            x-message-ttl: 5; x-message-ttl: '5'; x-message-ttl: 5.0; x-message-ttl: 315360000001; x-expires: 0;
            x-max-length: -1; x-max-priority: 255; x-max-priority: 256; x-queue-version: 1; x-queue-version: 2;
            x-queue-version: 3; x-queue-mode: lazy; x-queue-mode: idle; x-queue-master-locator: min-masters;
            x-queue-leader-locator: balanced; x-consumer-timeout: 5; x-max-in-memory-length: 5; x-delivery-limit: '5';
            x-delivery-limit: -2; x-overflow: reject; x-dead-letter-routing-key: k; x-single-active-consumer: 'true';
            x-max-age: 5; x-max-age: 5D; x-stream-max-segment-size-bytes: 4000000000; own: [1, null]; own: {a: 1}""");

    private static final List<String> POLICIES = entries("""
            definition: {ha-mode: all}; definition: {queue-version: 1}; definition: {queue-master-locator: random};
            definition: {message-ttl: 1000000000000}; definition: {message-ttl: '5'}; definition: {expires: 0};
            definition: {max-priority: 5}; definition: {x-max-length: 5}; definition: {delivery-limit: -1};
            definition: {delayed-retry-type: all}; definition: {delayed-retry-min: 9, delayed-retry-max: 5};
            definition: {delayed-retry-type: all, delayed-retry-min: 9}; definition: {max-age: 5x}; definition: {};
            definition: {target-group-size: 0}; definition: {consumer-timeout: 5}; definition: {queue-mode: idle};
            apply-to: quorum_queues, definition: {max-length: 1}; apply-to: queue, definition: {max-length: 1}""");

    private static final List<String> OTHERS = entries("""
            queues: [{name: NAME, durable: false}]; queues: [{name: NAME, arguments: {x-queue-type: lazy}}];
            queues: [{name: NAME, auto_delete: true, arguments: {x-queue-type: quorum}}]; queues: [{name: "NAME\\n"}];
            queues: [{name: NAME, arguments: {x-queue-type: quorum, x-delayed-retry-type: soon}}];
            exchanges: [{name: NAME, internal: true, auto_delete: true, durable: false}];
            exchanges: [{name: NAME, type: Topic}]; exchanges: [{name: NAME, arguments: {alternate-exchange: 5}}];
            bindings: [{source: amq.topic, destination: amq.fanout, destination_type: exchange, routing_key: '#.#.#'}];
            bindings: [{source: amq.match, destination: amq.fanout, destination_type: exchange, arguments: {x-match: one}}];
            bindings: [{source: amq.topic, destination: NAME}];
            policies: [{name: NAME, pattern: '*x', definition: {max-length: 1}}];
            policies: [{name: NAME, pattern: '^(?P<n>x){a}[[:digit:]]', definition: {max-length: 1}}];
            policies: [{name: NAME, pattern: '[\\w-.]x', definition: {max-length: 1}}];
            parameters: [{component: vhost-limits, name: limits, value: {max-connections: 500}}];
            parameters: [{component: vhost-limits, name: limits, value: {max-connections: many}}];
            parameters: [{component: vhost-limits, name: limits, value: {max-channels: 5}}];
            users: [{name: NAME, password_hash: '${HASH}'}]; users: [{name: NAME, password_hash: abc}];
            users: [{name: NAME, password_hash: abcd}]; users: [{name: NAME, password: 123}];
            parameters: [{component: shovel, name: NAME, value: {}}]; parameters: [{component: federation-upstream, name: NAME, value: {}}];
            parameters: [{component: shovel, name: NAME, value: {src-uri: 'amqp://', dest-uri: 'amqp://'}}];
            parameters: [{component: federation-upstream, name: NAME, value: {uri: 'mq2'}}];
            parameters: [{component: federation-upstream, name: NAME, value: {uri: 'amqp://', ack-mode: never}}];
            parameters: [{component: federation-upstream, name: NAME, value: {uri: 'amqp://', max-hops: '2'}}];
            topic_permissions: [{user: guest, exchange: NAME, write: '^{username}\\.', read: '^{vhost}-'}];
            {exchanges: [{name: NAME, type: topic}], topic_permissions: [{user: guest, exchange: NAME, write: a, read: b}]};
            topic_permissions: [{user: guest, exchange: amq.topic, write: '(', read: ''}]""");

    /** A file alone cannot tell whether a broker has these. */
    private static final List<String> OF_PLUGINS = entries("""
            exchanges: [{name: NAME, type: x-absent}];
            policies: [{name: NAME, pattern: ^none, definition: {federation-upstream-set: all}}];
            bindings: [{source: amq.rabbitmq.event, destination: amq.fanout, destination_type: exchange}]""");

    private static final List<String> REFUSING_RULES = List.of("invalid-", "missing-", "refused-by-4");

    @RegisterExtension
    final BrokerExtension embedded = new BrokerExtension();

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"4.3", "4.0", "3.10"})
    void onRabbitMq(String series) throws IOException {
        RabbitMq node = RabbitMq.node(series);
        ApiClient api = node.api();
        String vhost = api.createVhost();
        Cli mqsh = Cli.in(home).on(node.amqpUrl(vhost), api.url());
        List<String> disagreements = new ArrayList<>();
        try {
            for (String file :
                    files(series.equals("4.3") ? List.of("classic", "quorum", "stream") : List.of("classic"))) {
                String name = vhost + "-" + Integer.toHexString(file.hashCode());
                boolean taken = foretold(mqsh, file.replace("NAME", name), disagreements);
                Outcome lint = mqsh.run("topology", "lint", "t.yaml", "-o", "json", "--rabbitmq-version", series);
                if (!OF_PLUGINS.contains(file) && refuses(lint) == taken) {
                    disagreements.add("lint of " + file + ": " + lint.out());
                }
                if (file.startsWith("users")) {
                    api.request("DELETE", "users/" + name, null);
                }
            }
        } finally {
            api.deleteVhost(vhost);
        }
        assertThat(disagreements).isEmpty();
    }

    @Test
    void onTheEmbeddedBroker() throws IOException {
        Cli mqsh = Cli.in(home).on(embedded.amqpUrl(), embedded.apiUrl());
        List<String> disagreements = new ArrayList<>();
        for (String file : files(List.of("classic", "quorum", "stream"))) {
            foretold(mqsh, file.replace("NAME", "n" + Integer.toHexString(file.hashCode())), disagreements);
        }
        assertThat(disagreements).isEmpty();
    }

    /** Whether the broker took the file. */
    private boolean foretold(Cli mqsh, String file, List<String> disagreements) throws IOException {
        Files.writeString(home.resolve("t.yaml"), "---\n" + file);
        Outcome rehearsed = mqsh.run("topology", "apply", "t.yaml", "--users", "--dry-run");
        Outcome unchecked = mqsh.run("topology", "apply", "t.yaml", "--users", "--no-lint");
        if (rehearsed.status() != (unchecked.status() == 0 ? 0 : 6)) {
            disagreements.add(file + "\n  --dry-run: " + rehearsed.err() + "  the broker: " + unchecked.err());
        }
        return unchecked.status() == 0;
    }

    private static boolean refuses(Outcome lint) {
        for (JsonNode finding : lint.json()) {
            if (finding.path("severity").asText().equals("error")
                    && REFUSING_RULES.stream().anyMatch(finding.path("rule").asText()::startsWith)) {
                return lint.status() == 1;
            }
        }
        return false;
    }

    private static List<String> files(List<String> queueTypes) {
        Stream<String> queues = queueTypes.stream()
                .flatMap(type -> ARGUMENTS.stream()
                        .map(argument ->
                                "queues: [{name: NAME, arguments: {x-queue-type: %s, %s}}]".formatted(type, argument)));
        Stream<String> policies = POLICIES.stream().map("policies: [{name: NAME, pattern: ^none, %s}]"::formatted);
        return Stream.of(queues, policies, OTHERS.stream(), OF_PLUGINS.stream())
                .flatMap(files -> files)
                .toList();
    }

    private static List<String> entries(String text) {
        return List.of(text.split(";\\s+"));
    }
}
