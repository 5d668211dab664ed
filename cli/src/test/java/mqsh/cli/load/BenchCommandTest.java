package mqsh.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.queue.MessageQueue;
import mqsh.server.EmbeddedBroker;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
    private final EmbeddedBroker broker = EmbeddedBroker.start();
    private Cli cli;

    @BeforeEach
    void connect(@TempDir Path folder) {
        cli = Cli.in(folder).on(broker.amqpUrl(), broker.apiUrl());
    }

    @AfterEach
    void noQueueIsLeft() {
        try (broker) {
            assertThat(queues()).isEmpty();
        }
    }

    @Test
    void everyMessageIsAccountedFor() {
        JsonNode result = bench("--count 20001 --publishers 2 --consumers 3 --size 1kB -o json")
                .assertOk()
                .json();

        assertThat(List.of("sent", "received", "lost", "duplicated", "reordered", "size"))
                .map(field -> result.path(field).asLong(-1))
                .containsExactly(20_001L, 20_001L, 0L, 0L, 0L, 1000L);
        assertThat(result.at("/latency_ms/p99").asDouble())
                .isBetween(
                        result.at("/latency_ms/min").asDouble(),
                        result.at("/latency_ms/max").asDouble())
                .isPositive();
    }

    @Test
    void withoutTheManagementApiTheLoadIsStillConsumedAndNotPolled() {
        try (Cli.Running load = cli.on(broker.amqpUrl(), broker.apiUrl() + "/absent")
                .start("bench", "--rate", "10", "--duration", "5m")) {
            await().atMost(Cli.PATIENCE)
                    .until(() -> cli.ok("consumer", "list", "-o", "json").json().size() == 1);
            assertThat(load.interrupt().out()).contains("lost 0");
        }
    }

    @Test
    void theReportPlotsThePercentiles() {
        assertThat(bench("--count 500 --no-confirms --transient").assertOk().out())
                .contains("lost 0, duplicated 0, reordered 0")
                .containsPattern("max +[\\d.,]+ ms  █{48}");
    }

    @Test
    void aMissedThresholdFailsAfterTheReport() {
        Outcome outcome = bench("--rate 100 --duration 200ms --min-rate 1000 --max-p99 0 -o json -q");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("below --min-rate 1,000/s", "above --max-p99");
        assertThat(outcome.json().path("send_rate").asInt()).isBetween(1, 100);
    }

    /** A second consumer takes three messages: it drops one, passes one on late, and passes one on twice. */
    @Test
    void lostLateAndRepeatedMessagesAreCounted() throws Exception {
        CompletableFuture<Outcome> running =
                CompletableFuture.supplyAsync(() -> bench("--rate 200 --duration 3s -o json -q"));
        await().pollInterval(Duration.ofMillis(10)).until(() -> !queues().isEmpty());
        try (Connection connection = Clients.connect(broker.amqpUrl())) {
            Channel meddler = connection.createChannel();
            String queue = queues().get(0);
            List<byte[]> taken = new CopyOnWriteArrayList<>();
            meddler.basicQos(3);
            String tag = meddler.basicConsume(queue, false, (t, got) -> taken.add(got.getBody()), t -> {});
            await().pollInterval(Duration.ofMillis(10)).until(() -> taken.size() == 3);
            meddler.basicCancel(tag);
            meddler.basicAck(3, true);
            for (int index : new int[] {0, 1, 1}) {
                meddler.basicPublish("", queue, null, taken.get(index));
            }
        }

        Outcome outcome = running.get();
        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("1 message never arrived");
        assertThat(List.of("lost", "duplicated", "reordered"))
                .map(field -> outcome.json().path(field).asInt())
                .containsExactly(1, 1, 2);
    }

    @Test
    void aRefusalEndsTheRun() {
        bench("--consumers 0 --arg x-max-length=5 --arg x-overflow=reject-publish -q")
                .assertFailed(6);
    }

    @Test
    void badOptionsAreNamed() {
        bench("--size 3").assertFailed(2, "--size must be from 16");
        bench("--size big").assertFailed(2, "'big' is not a size");
        bench("--publishers 0").assertFailed(2, "--publishers");
    }

    private Outcome bench(String options) {
        return cli.run(("bench " + options).split(" "));
    }

    private List<String> queues() {
        return broker.call(b -> b.virtualHost("/").queues().all().stream()
                .map(MessageQueue::name)
                .toList());
    }
}
