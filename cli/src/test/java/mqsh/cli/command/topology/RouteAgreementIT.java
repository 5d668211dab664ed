package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ imports a random file by itself and delivers random messages; route must have foretold each. */
class RouteAgreementIT {
    private static final int EXCHANGES = 7;
    private static final int QUEUES = 8;
    private static final int MESSAGES = 60;

    private Random random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void agreesWithRabbitMq(long seed, @TempDir Path home) throws Exception {
        random = new Random(seed);
        RabbitMq rabbit = RabbitMq.node();
        String vhost = rabbit.api().createVhost();
        String file = Json.mapper().writeValueAsString(definitions());
        Files.writeString(home.resolve("random.json"), file);
        // RabbitMQ 4 refuses a binding to a queue that is not there, which in the file routes nothing.
        JsonNode imported = Json.mapper().readTree(file);
        imported.withArrayProperty("bindings")
                .removeIf(binding -> binding.path("destination").asText().equals("q" + QUEUES));
        rabbit.api().call("POST", "definitions/" + vhost, imported.toString());
        Cli mqsh = Cli.in(home).on(rabbit.amqpUrl(vhost), rabbit.api().url());
        try (Connection connection = Clients.connect(rabbit.amqpUrl(vhost))) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            List<List<String>> commands = new ArrayList<>();
            for (int i = 0; i < MESSAGES; i++) {
                commands.add(publish(channel, i));
            }
            channel.waitForConfirmsOrDie(60_000);
            Map<String, Set<String>> delivered = new HashMap<>();
            for (int q = 0; q < QUEUES; q++) {
                for (String body : Clients.drainTexts(channel, "q" + q)) {
                    delivered.computeIfAbsent(body, unused -> new TreeSet<>()).add("q" + q);
                }
            }

            assertThat(delivered).isNotEmpty();
            for (int i = 0; i < MESSAGES; i++) {
                // Every fourth is asked of the broker, the others of the file.
                commands.get(i).addAll(i % 4 == 0 ? List.of() : List.of("--definitions", "random.json"));
                Outcome route = mqsh.run(commands.get(i).toArray(String[]::new));
                Set<String> reached = delivered.getOrDefault(String.valueOf(i), Set.of());
                assertThat(route.json().path("queues").valueStream().map(JsonNode::asText))
                        .as("%s on %s", commands.get(i), file)
                        .containsExactlyElementsOf(reached);
                assertThat(route.status()).isEqualTo(reached.isEmpty() ? 4 : 0);
            }
        } finally {
            rabbit.api().deleteVhost(vhost);
        }
    }

    /** Returns the command that asks about the same message. */
    private List<String> publish(Channel channel, int number) throws Exception {
        String exchange = random.nextInt(10) == 0 ? "" : exchange();
        String key = key("a", "b", "", "q1");
        Map<String, Object> headers = headers();
        if (random.nextInt(4) == 0) {
            headers.put(pick("CC", "BCC"), List.of(key("a", "b", "q2"), "q3"));
        }
        channel.basicPublish(
                exchange,
                key,
                new AMQP.BasicProperties.Builder().headers(headers).build(),
                Clients.utf8(String.valueOf(number)));
        List<String> command = new ArrayList<>(List.of("route", "-o", "json", "-e", exchange, "-k", key));
        headers.forEach((name, value) ->
                command.addAll(List.of("-H", name + ":json=" + Json.mapper().valueToTree(value))));
        return command;
    }

    /** With cycles, alternates by argument and by policy, and bindings and alternates that lead to nothing. */
    private Map<String, Object> definitions() {
        List<Object> exchanges = new ArrayList<>();
        List<Object> queues = new ArrayList<>();
        List<Object> bindings = new ArrayList<>();
        for (int e = 0; e < EXCHANGES; e++) {
            String type = pick("direct", "topic", "topic", "headers", "fanout");
            Map<String, Object> arguments = random.nextInt(3) == 0
                    ? Map.of("alternate-exchange", "e" + random.nextInt(EXCHANGES + 1))
                    : Map.of();
            exchanges.add(Map.of(
                    "name", "e" + e, "type", type, "durable", true, "auto_delete", false, "arguments", arguments));
            for (int b = random.nextInt(6); b > 0; b--) {
                boolean toExchange = random.nextInt(4) == 0;
                Map<String, Object> conditions = type.equals("headers") ? headers() : new HashMap<>();
                if (type.equals("headers") && random.nextBoolean()) {
                    conditions.put("x-match", pick("all", "any", "all-with-x", "any-with-x"));
                }
                bindings.add(Map.of(
                        "source", "e" + e,
                        "destination", toExchange ? exchange() : "q" + random.nextInt(QUEUES + 1),
                        "destination_type", toExchange ? "exchange" : "queue",
                        "routing_key",
                                type.equals("topic") ? key("a", "b", "*", "#").replace("#.#.#", "#.#") : key("a", "b"),
                        "arguments", conditions));
            }
        }
        for (int q = 0; q < QUEUES; q++) {
            queues.add(Map.of("name", "q" + q, "durable", true, "auto_delete", false, "arguments", Map.of()));
        }
        List<Object> policies = List.of(policy("low", "^e[0-3]", 1), policy("high", "^e[34]", 2));
        return Map.of("exchanges", exchanges, "queues", queues, "bindings", bindings, "policies", policies);
    }

    private Map<String, Object> policy(String name, String pattern, int priority) {
        return Map.of(
                "name",
                name,
                "pattern",
                pattern,
                "priority",
                priority,
                "apply-to",
                pick("all", "exchanges", "queues"),
                "definition",
                Map.of("alternate-exchange", exchange()));
    }

    private Map<String, Object> headers() {
        Map<String, Object> headers = new HashMap<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            headers.put(pick("m", "n", "x-n"), this.<Object>pick(1, "1", true));
        }
        return headers;
    }

    private String exchange() {
        return "e" + random.nextInt(EXCHANGES);
    }

    private String key(String... words) {
        return random.ints(random.nextInt(4), 0, words.length)
                .mapToObj(i -> words[i])
                .collect(Collectors.joining("."));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
