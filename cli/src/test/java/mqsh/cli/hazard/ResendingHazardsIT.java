package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways that sending a message again can drop or multiply it, on the real RabbitMQ. */
class ResendingHazardsIT extends OnRabbitMq {
    private String queueThatDeadLettersTo(String target, String... more) {
        return queueWith(Stream.concat(
                        Stream.of("x-dead-letter-exchange=", "x-dead-letter-routing-key=" + target), Stream.of(more))
                .toArray(String[]::new));
    }

    private void rejectFirst(String queue) {
        client(channel -> {
            channel.basicReject(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
            return channel.queueDeclarePassive(queue);
        });
    }

    @Test
    void aRetryGoesToTheQueueOfTheFirstDeathAlone() {
        String dead = newQueue();
        String delay = queueThatDeadLettersTo(dead, "x-message-ttl=1ms");
        String work = queueThatDeadLettersTo(delay);
        String exchange = newExchange("topic");
        mqsh().ok("bind", exchange, work, "-k", "#");
        String sibling = boundQueue(exchange, "-k", "#");
        mqsh().ok("send", "-e", exchange, "-k", "order.eu", "failed");
        rejectFirst(work);
        awaitReady(dead, 1);

        mqsh().ok("dead-letters", "retry", dead);

        JsonNode headers = mqsh().ok("dump", work).json().path("headers");
        assertThat(headers.path("x-original-routing-key").asText()).isEqualTo("order.eu");
        assertThat(headers.path("x-original-exchange").asText()).isEqualTo(exchange);
        assertThat(headers.has("x-death")).isFalse();
        assertThat(List.of(ready(sibling), ready(dead))).containsExactly(1, 0);
    }

    @Test
    void aPolicyOverridesWhatAQuorumQueueSaysOfOverflow() {
        String full = queueWith("x-queue-type=quorum", "x-max-length=2", "x-overflow=reject-publish");
        policy("policies", full, "{\"overflow\":\"drop-head\"}");
        String from = queueOf(5);

        mqsh().run("move", from, full).assertFailed(6, "drops its oldest");

        assertThat(ready(from)).isEqualTo(5);
    }

    @Test
    void aQueueThatMayNotBeAskedAboutCanStillBeMovedTo() throws Exception {
        try (Connection owner = connect()) {
            Channel channel = owner.createChannel();
            String exclusive = channel.queueDeclare().getQueue();

            mqsh().ok("move", queueOf(3), exclusive);

            assertThat(channel.messageCount(exclusive)).isEqualTo(3);
        }
    }

    @Test
    void deadLettersAreGroupedSelectedAndRehearsed() {
        String dead = queueOf(1);
        String work = fill(queueThatDeadLettersTo(dead), 3);
        String small = fill(queueThatDeadLettersTo(dead, "x-max-length=1"), 2);
        IntStream.range(0, 3).forEach(message -> rejectFirst(work));
        awaitReady(dead, 5);

        assertThat(mqsh().ok("dead-letters", "list", dead, "-o", "json").json())
                .extracting(row -> Stream.of("queue", "reason", "age", "messages")
                        .map(field -> row.path(field).asText())
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        work + " rejected under 5m 3", small + " maxlen under 5m 1", "null unknown unknown 1");
        mqsh().run("dead-letters", "retry", dead, "--dry-run").assertFailed(6, small, "drops its oldest");
        assertThat(mqsh().ok("dead-letters", "retry", dead, "--dry-run", "--force")
                        .err())
                .contains("Would retry 4 messages", "3 to '" + work + "'", "left 1 message");
        assertThat(mqsh().ok("dead-letters", "retry", dead, "--reason", "rejectd")
                        .err())
                .contains("Retried 0", "They have: maxlen, rejected, unknown");

        mqsh().ok("dead-letters", "retry", dead, "--reason", "rejected", "--where", ".json > 1", "--count", "1");
        assertThat(drain(work)).containsExactly("2");
        mqsh().run("dead-letters", "retry", dead, "--reason", "maxlen").assertFailed(6, "drops its oldest");
        mqsh().ok("dead-letters", "retry", dead, "--to", work);
        assertThat(List.of(ready(work), ready(dead))).containsExactly(4, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dead-letters retry DEAD --to DELAY", "move DEAD DELAY"})
    void aDeadLetterSurvivesADelayQueue(String command) {
        String dead = newQueue();
        String work = queueThatDeadLettersTo(dead);
        String delay = queueThatDeadLettersTo(work, "x-message-ttl=1");
        mqsh().ok("send", work, "late", "--ttl", "1ms");
        awaitReady(dead, 1);

        mqsh().ok(command.replace("DEAD", dead).replace("DELAY", delay).split(" "));

        assertThat(mqsh().ok("receive", work, "--timeout", "30s", "-o", "json")
                        .json()
                        .at("/headers/x-original-death/0/queue")
                        .asText())
                .isEqualTo(work);
    }

    @Test
    void aCcHeaderDoesNotRouteAgain() {
        String from = newQueue();
        String copied = newQueue();
        String to = newQueue();
        publish(
                "",
                from,
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("CC", List.of(copied)))
                        .build(),
                "once");

        assertThat(mqsh().ok("move", from, to).err()).contains("CC header");

        assertThat(ready(copied)).isEqualTo(1);
        assertThat(mqsh().ok("dump", to).json().at("/headers/x-original-CC/0").asText())
                .isEqualTo(copied);
    }

    @Test
    void someoneElsesUserIdStopsAMoveWithNothingDuplicated() {
        String user = newName();
        api.call("PUT", "users/" + user, "{\"password\":\"p@ss+1\",\"tags\":\"\"}");
        api.call("PUT", "permissions/" + vhost + "/" + user, "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
        String from = queueOf(50);
        String to = newQueue();
        mqsh().on(rabbit.amqpUrl(vhost).replace("guest:guest", user + ":p%40ss+1"))
                .ok("send", from, "51", "--user-id", user);
        api.call("DELETE", "users/" + user, null);

        mqsh().run("move", from, to).assertFailed(6, "user_id", "--drop-user-id", "Moved 50 messages.");
        mqsh().ok("move", from, to, "--drop-user-id");

        assertThat(drain(to)).isEqualTo(numbers(1, 51));
    }

    @Test
    void aMoveIntoItselfIsRefusedOrAtLeastEnds() {
        String exchange = newExchange("fanout");
        String queue = fill(boundQueue(exchange), 5);

        mqsh().run("move", queue, "queue://" + queue).assertFailed(6, "both the source and the destination");
        assertThat(mqsh().ok("move", queue, "-e", exchange).err()).contains("Moved 5 messages");

        assertThat(drain(queue)).isEqualTo(numbers(1, 5));
    }

    @Test
    void nothingIsPushedOutOfAFullDropHeadQueue() {
        String from = queueOf(5);
        String exchange = newExchange("fanout");
        String limited = fill(boundQueue(exchange), 1);
        policy("policies", limited, "{\"max-length\":3}");
        String byBytes = queueWith("x-max-length-bytes=2");

        mqsh().run("move", from, limited).assertFailed(6, "room for 2 messages, not 5");
        assertThat(ready(from)).isEqualTo(5);
        mqsh().run("copy", from, byBytes).assertFailed(6, "limit of bytes", "Copied 2 messages");
        mqsh().run("move", from, "-e", exchange).assertFailed(6, "drops its oldest", "Moved 2 messages");

        assertThat(drain(limited)).containsExactly("1", "1", "2");
        assertThat(drain(from)).isEqualTo(numbers(3, 5));
    }

    @Test
    void whatTheDestinationRefusesStaysInTheSource() {
        String headers = newExchange("headers");
        String matched = boundQueue(headers, "-H", "kind=good");
        String from = newQueue();
        for (String kind : List.of("good", "good", "bad", "good")) {
            mqsh().ok("send", from, "same body", "-H", "kind=" + kind);
        }

        mqsh().run("move", from, from + "x").assertFailed(4, "no queue");
        mqsh().run("move", from, "topic://nobody").assertFailed(6, "could lose");
        mqsh().run("move", from, "-e", headers).assertFailed(4, "unroutable");

        assertThat(ready(from) + ready(matched)).isEqualTo(4);
        assertThat(mqsh().ok("dump", from, "--where", ".headers.kind == \"bad\"")
                        .lines())
                .hasSize(1);
    }

    @Test
    void aCutConnectionInTheMiddleOfAMoveLosesNothing() throws IOException {
        String from = queueOf(20_000);
        String to = newQueue();
        try (Relay relay = new Relay(rabbit.amqpPort(), 500_000)) {
            mqsh().run(
                            "move",
                            from,
                            to,
                            "--to-url",
                            "amqp://127.0.0.1:" + relay.port() + "/" + vhost,
                            "--to-api",
                            api.url())
                    .assertFailed(8, "may have arrived", "No others were removed");
        }
        try (Relay relay = new Relay(rabbit.amqpPort(), 300_000)) {
            mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                    .run("move", from, to, "--to-url", rabbit.amqpUrl(vhost), "--to-api", api.url())
                    .assertFailed(8, "may still be in the source", "lost the connection");
        }
        assertNoneLost(from, to, 20_000);
    }

    @Test
    void killNineInTheMiddleOfAMoveLosesNothing() throws Exception {
        String from = queueOf(5_000);
        String to = newQueue();
        Process move = mqsh().process("move", from, to, "--rate", "1000")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            await().atMost(Cli.PATIENCE).until(() -> ready(to) > 100);
        } finally {
            move.destroyForcibly();
        }

        assertThat(move.waitFor()).isEqualTo(137);
        assertNoneLost(from, to, 5_000);
    }

    /** The broker takes a moment to put back what a lost connection held. */
    private void assertNoneLost(String from, String to, int messages) {
        Set<String> found = new HashSet<>();
        await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(() -> {
            found.addAll(drain(from));
            found.addAll(drain(to));
            assertThat(found.size()).isEqualTo(messages);
        });
    }

    @Test
    void duringAMemoryAlarmASendEndsInDoubtAndReadingGoesOn() throws InterruptedException {
        String queue = queueOf(2);
        String other = newQueue();
        rabbit.ctl("set_vm_memory_high_watermark", "0");
        try {
            mqsh().run("send", other, "x", "--timeout", "500ms")
                    .assertFailed(8, "blocking publishers", "may duplicate");
            mqsh().withInput(new byte[30_000_000])
                    .run("send", other, "--timeout", "500ms")
                    .assertFailed(8, "blocking publishers");
            if (!series().equals("4.3")) {
                mqsh().run("move", queue, other).assertFailed(6, "blocking publishers");
            }
            mqsh().run("move", queue, other, "--timeout", "500ms", "--force").assertFailed(8, "Moved 0 messages");

            assertThat(drain(queue)).isEqualTo(numbers(1, 2));
        } finally {
            rabbit.ctl("set_vm_memory_high_watermark", "0.4");
        }
    }

    @Test
    void nothingIsSentToAQueueThatIsNotKnownToKeepIt() {
        String from = queueOf(3);
        String exchange = newExchange("fanout");
        String fleeting = queueWith("x-message-ttl=0");
        mqsh().ok("bind", exchange, fleeting);
        String full = fill(queueWith("x-max-length=1", "x-overflow=reject-publish"), 1);
        String plain = newQueue();

        mqsh().run("move", from, fleeting).assertFailed(6, "TTL of 0", "--force");
        mqsh().run("move", from, full).assertFailed(6, "is full");
        withoutApi().run("move", from, plain).assertFailed(6, "cannot tell whether", "--to-api", "--force");
        assertThat(mqsh().ok("dump", from).out()).doesNotContain("\"redelivered\":true");
        mqsh().run("move", from, "-e", exchange).assertFailed(6, "TTL of 0");
        withoutApi().run("move", from, "-e", exchange).assertFailed(6, "cannot tell whether");

        withoutApi().ok("move", from, plain, "--force");
        assertThat(drain(plain)).isEqualTo(numbers(1, 3));
    }
}
