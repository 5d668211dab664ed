package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.contract.BrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A test class with one embedded broker for all its tests, each of which makes queues of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnOneBroker implements BrokerUnderTest {
    static final ObjectMapper JSON = new ObjectMapper();

    EmbeddedBroker broker;
    Path home;

    @BeforeAll
    void startBroker(@TempDir Path folder) {
        broker = EmbeddedBroker.start();
        home = folder;
    }

    @AfterAll
    void stopBroker() {
        broker.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
    }

    /** A new queue with these bodies. */
    String queueHolding(String... bodies) {
        String queue = newQueue();
        mqsh().withInput(String.join("\n", bodies)).ok("send", queue, "--lines");
        return queue;
    }

    /** Each header is {@code name=value}. */
    void put(String queue, String body, String... headers) {
        mqsh().withInput(body)
                .ok(Stream.concat(
                                Stream.of("send", queue), Stream.of(headers).flatMap(header -> Stream.of("-H", header)))
                        .toArray(String[]::new));
    }

    /** Takes the only message. */
    JsonNode only(String queue) {
        List<JsonNode> messages =
                mqsh().ok("receive", queue, "--all", "-o", "json").jsonLines();
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }

    /** Each row of a listing as its fields with a bar between them. */
    static List<String> rows(Outcome listing, String... fields) {
        return listing.json()
                .valueStream()
                .map(row -> Stream.of(fields)
                        .map(field -> row.path(field).asText(""))
                        .collect(Collectors.joining("|")))
                .toList();
    }
}
