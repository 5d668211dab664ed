package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;

/** The ways that watching an exchange can change where messages go, on the real RabbitMQ. */
class WatchingHazardsIT extends OnRabbitMq {
    @Test
    void aTapTakesNothingFromTheAlternateExchange() {
        String alternate = newExchange("fanout");
        String unrouted = boundQueue(alternate);
        String exchange = newExchange("topic");
        policy("policies", exchange, "{\"alternate-exchange\":\"" + alternate + "\"}");
        String orders = boundQueue(exchange, "-k", "order.*");

        mqsh().run("subscribe", "-e", exchange).assertFailed(6, "alternate exchange", "tap");
        withoutApi().run("subscribe", "-e", exchange).assertFailed(6, "cannot tell", "--force");
        try (Cli.Running tap =
                mqsh().start("tap", exchange, "-k", "*.eu", "--count", "1").awaitListening()) {
            for (String key : List.of("invoice.eu", "order.us", "order.eu")) {
                mqsh().ok("send", "-e", exchange, "-k", key, key);
            }

            assertThat(tap.finish().assertOk().lines()).containsExactly("order.eu");
        }
        assertThat(drain(unrouted)).containsExactly("invoice.eu");
        assertThat(drain(orders)).containsExactly("order.us", "order.eu");
    }

    @Test
    void aTapHidesNoReturnEvenPastAnotherExchange() {
        String front = newExchange("topic");
        String back = newExchange("direct");
        mqsh().ok("bind", front, back, "-k", "#", "--to-exchange");
        mqsh().ok("bind", back, front, "-k", "known", "--to-exchange");
        boundQueue(back, "-k", "known");
        try (Cli.Running tap = mqsh().start("tap", front, "--count", "1").awaitListening()) {
            mqsh().run("send", "-e", front, "-k", "unknown", "returned").assertFailed(4, "unroutable");
            mqsh().ok("send", "-e", front, "-k", "known", "routed");

            assertThat(tap.finish().assertOk().lines()).containsExactly("routed");
        }
        assertThat(mqsh().ok("exchange", "list").out()).doesNotContain("mqsh.tap");
    }

    @Test
    void aTapFollowsTheRealBindings() {
        String exchange = newExchange("direct");
        String queue = boundQueue(exchange, "-k", "old");
        try (Cli.Running tap = mqsh().start("tap", exchange).awaitListening()) {
            mqsh().ok("bind", exchange, queue, "-k", "new");
            mqsh().ok("unbind", exchange, queue, "-k", "old");

            await().atMost(Cli.PATIENCE)
                    .until(() ->
                            mqsh().run("send", "-e", exchange, "-k", "old", "x").status() == 4);
            mqsh().ok("send", "-e", exchange, "-k", "new", "followed");
            tap.awaitOut("followed");
        }
    }

    @Test
    void aConsistentHashExchangeIsWatchedOnlyByTracingWhichIsPutBack() {
        String exchange = newExchange("x-consistent-hash");
        String queue = boundQueue(exchange, "-k", "1");
        api.call("PUT", "vhosts/" + vhost, "{\"description\":\"kept\",\"tags\":\"a,b\"}");
        JsonNode before = api.call("GET", "vhosts/" + vhost + "?disable_stats=true", null);

        mqsh().run("tap", exchange).assertFailed(6, "share of the messages", "--trace");
        mqsh().run("subscribe", "-e", exchange, "-k", "1").assertFailed(6, "share of the messages");
        try (Cli.Running tap =
                mqsh().start("tap", exchange, "--trace", "-o", "json").awaitListening()) {
            mqsh().ok("send", "-e", exchange, "-k", "k", "traced", "-H", "n:int=1", "--message-id", "m");

            JsonNode seen = tap.awaitOut("traced").interrupt().assertOk().json();
            assertThat(Stream.of("/exchange", "/routing_key", "/header_types/n", "/properties/message_id")
                            .map(path -> seen.at(path).asText()))
                    .containsExactly(exchange, "k", "int", "m");
        }
        assertThat(drain(queue)).containsExactly("traced");
        assertThat(api.call("GET", "vhosts/" + vhost + "?disable_stats=true", null))
                .isEqualTo(before);
    }

    @Test
    void anAutoDeleteExchangeDoesNotGetItsOnlyBinding() {
        String exchange = newName();
        client(channel -> channel.exchangeDeclare(exchange, "fanout", true, true, null));

        mqsh().run("subscribe", "-e", exchange).assertFailed(6, "auto-delete");
        assertThat(mqsh().run("tap", exchange, "--timeout", "10ms")
                        .assertFailed(3)
                        .err())
                .contains("routes nowhere");

        mqsh().ok("exchange", "show", exchange);
    }

    @Test
    void aSlowWatcherNeverFailsAPublisherAndSaysWhenItMissedMessages() throws InterruptedException {
        String exchange = newExchange("fanout");
        api.call(
                "PUT",
                "policies/" + vhost + "/strict",
                "{\"pattern\":\"^amq.gen\",\"apply-to\":\"queues\",\"definition\":{\"max-length\":10,\"overflow\":\"reject-publish\"}}");
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        try (Cli.Running watcher = mqsh().withOutput(out -> Streams.stalling(out, stalled, release))
                .start("subscribe", "-e", exchange)
                .awaitListening()) {
            mqsh().ok("send", "-e", exchange, "first");
            stalled.await();
            Outcome flood = mqsh().run("send", "-e", exchange, "x", "--count", "10000");
            release.countDown();

            flood.assertOk();
            watcher.awaitErr("missed some messages");
        } finally {
            api.call("DELETE", "policies/" + vhost + "/strict", null);
        }
    }
}
