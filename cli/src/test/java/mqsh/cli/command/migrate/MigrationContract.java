package mqsh.cli.command.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnVhost;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import mqsh.testing.Clients;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** {@code queue migrate}, on either AMQP broker. */
abstract class MigrationContract extends OnVhost {
    static final String[] TO_QUORUM = {"queue", "migrate", "orders", "--arg", "x-queue-type=quorum", "--force"};

    JsonNode orders() {
        return api().call("GET", "queues/" + vhost + "/orders?disable_stats=true", null);
    }

    List<String> bodies() {
        return mqsh.ok("receive", "orders", "--all").lines();
    }

    void assertNothingIsLeftBehind() {
        assertThat(queueNames()).noneMatch(name -> name.contains("mqsh"));
        assertThat(api().call("GET", "exchanges/" + vhost + "?disable_stats=true", null)
                        .findValuesAsText("name"))
                .noneMatch(name -> name.contains("mqsh"));
    }

    /** Publishes the numbers after {@code last} through amq.topic, each confirmed, until it is stopped. */
    final class Publisher implements AutoCloseable {
        private final AtomicBoolean stopped = new AtomicBoolean();
        private final AtomicInteger confirmed;
        private final CompletableFuture<Boolean> running;

        Publisher(int last) {
            confirmed = new AtomicInteger(last);
            running = CompletableFuture.supplyAsync(() -> client(this::publish), task -> new Thread(task).start());
            await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).until(() -> confirmed.get() > last);
        }

        private boolean publish(Channel channel) throws Exception {
            channel.confirmSelect();
            while (!stopped.get()) {
                channel.basicPublish("amq.topic", "order.new", null, Clients.utf8(String.valueOf(confirmed.get() + 1)));
                channel.waitForConfirmsOrDie(Cli.PATIENCE.toMillis());
                confirmed.incrementAndGet();
            }
            return true;
        }

        /** Returns the last number. */
        int stop() {
            stopped.set(true);
            running.join();
            return confirmed.get();
        }

        @Override
        public void close() {
            stop();
        }
    }

    /** What was waiting comes first and in order. What came meanwhile is all there. */
    void assertAllThere(int waiting, int last) {
        List<String> firstSeen = bodies().stream().distinct().toList();
        assertThat(firstSeen.subList(0, waiting)).isEqualTo(numbers(1, waiting));
        assertThat(firstSeen.stream()
                        .map(Integer::valueOf)
                        .sorted()
                        .map(String::valueOf)
                        .toList())
                .isEqualTo(numbers(1, last));
    }

    @Test
    void theNameBindingsArgumentsAndMessagesStay() throws Exception {
        setUp(
                "queue create orders --arg x-message-ttl=1h --arg x-max-priority=3 --arg x-dead-letter-exchange=amq.fanout");
        setUp(
                "queue create sibling",
                "bind amq.topic sibling -k #",
                "bind amq.topic orders -k order.#",
                "bind amq.direct orders -k null");
        Map<String, Object> match = new HashMap<>(Map.of("x-match", "all", "size", 4));
        match.put("present", null);
        client(channel -> channel.queueBind("orders", "amq.headers", "", match));
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId("m1")
                .deliveryMode(2)
                .headers(Map.of("n", 5, "CC", List.of("sibling")))
                .build();
        publish("amq.topic", "order.placed", properties, "1");
        publish("", "orders", null, "2");
        String bindings = mqsh.ok("bindings").out();

        JsonNode result = mqsh.ok(
                        "queue",
                        "migrate",
                        "orders",
                        "--type",
                        "quorum",
                        "--without",
                        "x-max-priority",
                        "--force",
                        "-o",
                        "json")
                .json();

        assertThat(result.path("messages").asInt()).isEqualTo(2);
        assertThat(orders().path("arguments")).isEqualTo(Json.read("""
                {"x-queue-type": "quorum", "x-message-ttl": 3600000, "x-dead-letter-exchange": "amq.fanout"}"""));
        assertThat(mqsh.ok("bindings").out()).isEqualTo(bindings);
        assertNothingIsLeftBehind();
        publish(
                "amq.headers",
                "",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("size", 4, "present", "any"))
                        .build(),
                "3");
        List<GetResponse> messages = client(channel -> Clients.drain(channel, "orders"));
        assertThat(messages)
                .extracting(message -> Clients.text(message.getBody()) + " "
                        + message.getEnvelope().getRoutingKey())
                .containsExactly("1 order.placed", "2 orders", "3 ");
        assertThat(messages.get(0).getProps().getMessageId()).isEqualTo("m1");
        assertThat(messages.get(0).getProps().getHeaders())
                .containsEntry("n", 5)
                .containsKey("CC");
        assertThat(messages.get(0).getProps().getHeaders().get("x-mqsh-exchange"))
                .hasToString("amq.topic");
        assertThat(messages.get(1).getEnvelope().getExchange()).isEmpty();
        assertThat(ready("sibling")).isOne();
        assertThat(mqsh.ok(TO_QUORUM).err()).contains("Nothing to change");
        mqsh.run("queue", "migrate", "orders", "--without", "x-mesage-ttl").assertFailed(2, "'x-message-ttl'");
    }

    @Test
    void whatIsPublishedMeanwhileIsNeverLost() {
        setUp("queue create orders --type quorum", "bind amq.topic orders -k order.*", "bind amq.topic orders -k #");
        fill("orders", 500);
        try (Publisher publisher = new Publisher(500)) {
            asUser("management", "^orders", "^(orders|amq.topic)")
                    .ok("queue", "migrate", "orders", "--type", "classic", "--force");
            assertAllThere(500, publisher.stop());
        }
        assertThat(orders().path("type").asText()).isEqualTo("classic");
        assertNothingIsLeftBehind();
    }

    /** Migrates a quorum queue with 1 message, and sends it more by name after mqsh has found it empty. */
    Outcome migrateWithLateArrivals(Cli user, int count, AMQP.@Nullable BasicProperties properties) throws IOException {
        setUp("queue create orders --type quorum");
        fill("orders", 1);
        URI url = URI.create(amqpUrl(vhost));
        byte[] queueDelete = "\0\062\0\050\0\0\006orders".getBytes(UTF_8);
        try (Relay relay = new Relay(url.getPort(), Long.MAX_VALUE)) {
            relay.before(
                    queueDelete,
                    () -> client(channel -> {
                        channel.confirmSelect();
                        for (String body : numbers(2, count + 1)) {
                            channel.basicPublish("", "orders", properties, Clients.utf8(body));
                        }
                        channel.waitForConfirmsOrDie(Cli.PATIENCE.toMillis());
                        return true;
                    }));
            return user.with(
                            "MQSH_URL",
                            user.variables().get("MQSH_URL").replace(":" + url.getPort(), ":" + relay.port()))
                    .run("queue", "migrate", "orders", "--type", "classic", "--force");
        }
    }

    @Test
    void whatReachesAQuorumQueueAsItIsDeletedIsKept() throws IOException {
        assertThat(migrateWithLateArrivals(mqsh, 3, null).assertOk().err()).contains("with 4 messages");
        assertThat(bodies()).isEqualTo(numbers(1, 4));
        assertNothingIsLeftBehind();
    }

    @Test
    void itRefusesBeforeAnythingIsChanged() throws Exception {
        setUp("queue create orders --arg x-max-priority=3", "bind amq.topic orders -k #");
        fill("orders", 3);
        String before = mqsh.ok("bindings").out() + orders().path("arguments");
        String[] change = {"queue", "migrate", "orders", "--arg", "x-message-ttl=1h", "--force"};

        mqsh.run(TO_QUORUM).assertFailed(6, "--without x-max-priority");
        mqsh.run("queue", "migrate", "orders", "--arg", "x-message-ttl=1h")
                .assertFailed(6, "default exchange", "--force");
        mqsh.run("queue", "migrate", "orders", "--arg", "x-max-length=2", "--force")
                .assertFailed(6, "at most 2 messages");
        mqsh.run("queue", "migrate", "orders", "--arg", "x-message-ttl=0", "--force")
                .assertFailed(6, "TTL of 0");
        mqsh.run("queue", "migrate", "orders", "--type", "quorom", "--force").assertFailed(2, "quorum");
        mqsh.run("queue", "migrate", "orders", "--arg", "x-expires=1s", "--force")
                .assertFailed(6, "could expire");
        mqsh.run("queue", "migrate", "orders", "--force").assertFailed(2, "--arg");
        mqsh.run("queue", "migrate", "ordres", "--type", "quorum").assertFailed(4, "Did you mean 'orders'?");
        assertThat(mqsh.ok("queue", "migrate", "orders", "--arg", "x-expires=1h", "--dry-run")
                        .err())
                .contains("Would migrate", "3 messages");
        asUser("monitoring", "^$", ".*").run(change).assertFailed(6, "permissions");
        asUser("management", "(lock|migrate|trial|backlog)$", ".*").run(change).assertFailed(6, "arrivals");
        asUser("management", "^orders", "^orders").run(change).assertFailed(6, "amq.topic");
        try (Connection application = connect()) {
            Channel channel = application.createChannel();
            long tag = channel.basicGet("orders", false).getEnvelope().getDeliveryTag();
            mqsh.run(change).assertFailed(6, "unacknowledged");
            channel.basicReject(tag, true);
            channel.basicConsume("orders", (consumer, message) -> {}, consumer -> {});
            mqsh.run(change).assertFailed(6, "1 consumer");
        }
        await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).until(() -> ready("orders") == 3);
        setUp("policy set cap ^ord max-length=100");
        mqsh.run(change).assertFailed(6, "policy 'cap'", "holding queue");
        setUp("policy delete cap");

        assertNothingIsLeftBehind();
        assertThat(mqsh.ok("bindings").out() + orders().path("arguments")).isEqualTo(before);
        assertThat(bodies()).isEqualTo(numbers(1, 3));
    }
}
