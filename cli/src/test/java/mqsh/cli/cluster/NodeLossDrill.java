package mqsh.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills node 0 under a running command. It is the first host of the URL and leads every queue. What the queues hold is
 * checked through node 2 with RabbitMQ's own client.
 */
class NodeLossDrill {
    private Cluster cluster;
    private String vhost;
    private Cli mqsh;

    @BeforeEach
    void createVhost(@TempDir Path home) throws Exception {
        cluster = new Cluster();
        vhost = cluster.node(0).api().createVhost();
        mqsh = Cli.in(home).on(cluster.url(vhost), cluster.api());
    }

    @AfterEach
    void restore() throws Exception {
        cluster.revive();
        cluster.node(2).api().deleteVhost(vhost);
    }

    @Test
    void checkAndStatusNameTheLostNodeAndItsQueue() throws Exception {
        mqsh.ok("queue", "create", "unreplicated");
        mqsh.ok("queue", "create", "replicated", "--type", "quorum");
        await().atMost(Cli.PATIENCE)
                .untilAsserted(() ->
                        mqsh.ok("check", "--min-nodes", "3", "--checks", "all,quorum-critical", "--max-messages", "0"));

        cluster.kill(0);

        await().atMost(Cli.PATIENCE).untilAsserted(() -> {
            mqsh.run("check").assertFailed(1, "mqsh" + cluster.node(0).amqpPort() + "@localhost is not running");
            mqsh.run("check", "--checks", "quorum-critical").assertFailed(1, "replicated");
            mqsh.run("check", "--queue", "unreplicated", "--max-messages", "0").assertFailed(1, "'unreplicated'");
            assertThat(mqsh.ok("status").out()).contains("2 of 3 running");
        });
    }

    @Test
    void topologyApplyFinishesOnAnotherNode() throws Exception {
        Files.writeString(
                mqsh.home().resolve("topology.yaml"),
                "queues:\n" + each(40, "- {name: q%d, durable: true, arguments: {x-queue-type: quorum}}")
                        + "bindings:\n"
                        + each(40, "- {source: amq.topic, destination: q%d, destination_type: queue, routing_key: k}"));
        Cli.Running apply = mqsh.start("topology", "apply", "topology.yaml");
        await().atMost(Cli.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> cluster.node(2)
                                .api()
                                .call("GET", "bindings/" + vhost, null)
                                .size()
                        > 45);
        assertThat(apply.err()).doesNotContain("Made");

        cluster.kill(0);

        assertThat(apply.finish().assertOk().err()).contains("Made 80 changes");
        mqsh.ok("topology", "diff", "topology.yaml");
        assertThat(mqsh.ok("queue", "list", "-o", "json").json()).hasSize(40);
    }

    @Test
    void sendSaysExactlyWhatWasConfirmed() throws Exception {
        createQuorum("orders");
        Cli.Running send = mqsh.withInput(each(2_000_000, "%d")).start("send", "orders", "--lines");
        awaitAtLeast("orders", 20_000);

        cluster.kill(0);

        Outcome outcome = send.finish().assertFailed(8, "may have arrived");
        int confirmed = number("Sent (\\d+)", outcome);
        List<Integer> arrived = drain("orders");
        assertThat(confirmed).isPositive();
        assertThat(arrived.size()).isBetween(confirmed, confirmed + number("(\\d+) more", outcome));
        assertThat(arrived).isEqualTo(upTo(arrived.size()));
    }

    @Test
    void sendGoesOnElsewhereWhenNothingIsInDoubt() throws Exception {
        createQuorum("orders");
        Pipe pipe = Pipe.open();
        Cli.Running send =
                mqsh.withInput(Channels.newInputStream(pipe.source())).start("send", "orders", "--lines");
        try (OutputStream lines = Channels.newOutputStream(pipe.sink())) {
            lines.write("1\n2\n".getBytes(UTF_8));
            awaitAtLeast("orders", 2);
            cluster.kill(0);
            awaitAtLeast("orders", 2);
            lines.write("3\n".getBytes(UTF_8));
        }

        assertThat(send.finish().assertOk().err()).contains("Reconnected");
        assertThat(drain("orders")).isEqualTo(upTo(3));
    }

    @Test
    void moveLosesNothingAndFinishesWhenRunAgain() throws Exception {
        int total = 30_000;
        createQuorum("from", "to");
        mqsh.withInput(each(total, "%d")).ok("send", "from", "--lines");
        Cli.Running move = mqsh.start("move", "from", "to", "--rate", "3000");
        awaitAtLeast("to", 1_000);

        cluster.kill(0);

        int moved = number("Moved (\\d+)", move.finish().assertFailed(8, "may duplicate"));
        awaitAtLeast("to", moved);
        // The broker takes a while to give up on the dead node's consumer, and to release what that held.
        await().atMost(Cli.PATIENCE).until(() -> {
            mqsh.ok("move", "from", "to");
            return mqsh.ok("queue", "show", "from", "-o", "json")
                                    .json()
                                    .path("messages")
                                    .asInt()
                            == 0
                    && ready("to") >= total;
        });
        assertThat(new HashSet<>(drain("to"))).isEqualTo(Set.copyOf(upTo(total)));
    }

    @Test
    void subscribeReconnectsAndMissesNothing() throws Exception {
        int total = 20_000;
        createQuorum("orders");
        mqsh.withInput(each(total, "%d")).ok("send", "orders", "--lines");
        try (Cli.Running subscribe = mqsh.start("subscribe", "orders").awaitOut("\n100\n")) {
            cluster.kill(0);

            subscribe.awaitErr("reconnected");
            mqsh.ok("send", "orders", Integer.toString(total + 1));
            await().atMost(Cli.PATIENCE)
                    .until(() -> subscribe.out().lines().distinct().count() == total + 1);
            subscribe.interrupt().assertOk();
        }
        assertThat(drain("orders")).isEmpty();
    }

    @Test
    void aQueueWhoseNodeIsDownIsUnreachableAndNotMissing() throws Exception {
        mqsh.ok("send", "classic", "before", "--create");
        Cli elsewhere = mqsh.on(cluster.node(2).amqpUrl(vhost), cluster.api());
        try (Cli.Running subscribe = elsewhere.start("subscribe", "classic").awaitOut("before")) {
            cluster.kill(0);

            subscribe.awaitErr("Reconnecting");
            mqsh.run("receive", "classic").assertFailed(5);
            mqsh.run("queue", "delete", "classic", "--if-exists").assertFailed(5);
            mqsh.run("send", "classic", "lost", "--create").assertFailed(5);
            assertThat(mqsh.ok("queue", "list", "-o", "json").json())
                    .singleElement()
                    .matches(row -> !row.has("messages"));

            cluster.revive();
            mqsh.ok("send", "classic", "after");
            subscribe.awaitOut("after");
        }
    }

    @Test
    void nothingCountsAsSentWithoutAMajority() throws Exception {
        createQuorum("orders");
        cluster.kill(0);
        cluster.kill(1);

        Outcome send = mqsh.run("send", "orders", "1", "--timeout", "2s");

        assertThat(send.status()).as(send.err()).isIn(5, 6, 8);
    }

    private void createQuorum(String... queues) {
        for (String queue : queues) {
            mqsh.ok("queue", "create", queue, "--type", "quorum");
        }
    }

    private int ready(String queue) throws Exception {
        try (Connection connection = Clients.connect(cluster.node(2).amqpUrl(vhost))) {
            return connection.createChannel().queueDeclarePassive(queue).getMessageCount();
        }
    }

    private void awaitAtLeast(String queue, int messages) {
        await().atMost(Cli.PATIENCE).ignoreExceptions().until(() -> ready(queue) >= messages);
    }

    /** All that is in the queue before a marker, which is confirmed and so comes after whatever a new leader has. */
    private List<Integer> drain(String queue) throws Exception {
        awaitAtLeast(queue, 0);
        Queue<Integer> bodies = new ConcurrentLinkedQueue<>();
        try (Connection connection = Clients.connect(cluster.node(2).amqpUrl(vhost))) {
            // A channel that first met the queue without a leader goes on being refused.
            await().atMost(Cli.PATIENCE).until(() -> {
                Channel channel = connection.createChannel();
                channel.confirmSelect();
                channel.basicPublish("", queue, null, Clients.utf8("0"));
                return channel.waitForConfirms(Cli.PATIENCE.toMillis());
            });
            Channel reading = connection.createChannel();
            reading.basicConsume(
                    queue,
                    true,
                    (tag, message) -> bodies.add(Integer.valueOf(Clients.text(message.getBody()))),
                    tag -> {});
            await().atMost(Cli.PATIENCE).until(() -> bodies.contains(0));
        }
        return bodies.stream().filter(body -> body != 0).toList();
    }

    private static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    private static String each(int count, String line) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> line.replace("%d", Integer.toString(n)))
                .collect(joining("\n", "", "\n"));
    }

    private static int number(String pattern, Outcome outcome) {
        Matcher matcher = Pattern.compile(pattern).matcher(outcome.err());
        assertThat(matcher.find()).as(outcome.err()).isTrue();
        return Integer.parseInt(matcher.group(1));
    }
}
