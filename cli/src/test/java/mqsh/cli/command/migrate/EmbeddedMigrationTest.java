package mqsh.cli.command.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;

class EmbeddedMigrationTest extends MigrationContract {
    /** With 10, every request is the last in some run; that takes minutes. */
    private static final int STRIDE_BYTES = Integer.getInteger("mqsh.migration.stride", 190);

    /** The connections are cut after ever more bytes, until a run gets through. */
    @Test
    void cutOffAtAnyStepTheSameCommandFinishesTheJob() throws Exception {
        URI url = URI.create(amqpUrl(vhost));
        int cuts = 0;
        for (int bytes = STRIDE_BYTES; ; bytes += STRIDE_BYTES) {
            client(channel -> {
                channel.queueDelete("orders");
                channel.queueDeclare("orders", true, false, false, Map.of("x-max-length", 100));
                channel.queueBind("orders", "amq.topic", "order.*");
                channel.queueBind("orders", "amq.fanout", "");
                channel.basicPublish("amq.topic", "order.old", null, Clients.utf8("1"));
                channel.basicPublish("", "orders", null, Clients.utf8("2"));
                return channel.messageCount("orders");
            });
            Outcome first;
            try (Relay relay = new Relay(url.getPort(), bytes)) {
                first = mqsh.with("MQSH_URL", url.toString().replace(":" + url.getPort(), ":" + relay.port()))
                        .run(TO_QUORUM);
            }
            publish("amq.topic", "order.new", null, "3");
            publish("amq.fanout", "", null, "4");

            assertThat(first.err()).doesNotContain("unexpected");
            mqsh.ok(TO_QUORUM);

            publish("amq.topic", "order.new", null, "5");
            publish("amq.fanout", "", null, "6");
            assertThat(bodies().stream().distinct())
                    .as("cut after %d bytes", bytes)
                    .startsWith("1", "2")
                    .hasSameElementsAs(numbers(1, 6));
            assertThat(orders().path("arguments"))
                    .isEqualTo(Json.read("{\"x-max-length\": 100, \"x-queue-type\": \"quorum\"}"));
            await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(this::assertNothingIsLeftBehind);
            if (first.status() == 0) {
                break;
            }
            cuts++;
        }
        assertThat(cuts).isGreaterThan(20);
    }

    /** Here, unlike on RabbitMQ, all that is sent while the name is absent comes back. */
    @Test
    void aPublisherByNameDoesNotHoldItUpAndLosesOnlyWhatIsReturned() throws Exception {
        setUp("queue create orders");
        List<String> returned = new CopyOnWriteArrayList<>();
        int sent = 0;
        try (Connection application = connect()) {
            Channel channel = application.createChannel();
            channel.confirmSelect();
            channel.addReturnListener(message -> returned.add(Clients.text(message.getBody())));
            try (Cli.Running migration = mqsh.start(TO_QUORUM)) {
                for (Deadline enough = Deadline.after(Duration.ofSeconds(6));
                        !migration.hasEnded() && !enough.passed(); ) {
                    channel.basicPublish("", "orders", true, null, Clients.utf8(String.valueOf(++sent)));
                    channel.waitForConfirmsOrDie(Cli.PATIENCE.toMillis());
                }
                migration.finish().assertOk();
            }
        }
        assertThat(Stream.concat(bodies().stream(), returned.stream())
                        .map(Integer::valueOf)
                        .sorted()
                        .map(String::valueOf)
                        .toList())
                .isEqualTo(numbers(1, sent));
    }

    @Test
    void messagesThatTheBrokerDeletesWithTheQueueFailTheCommand() throws IOException {
        Outcome outcome = migrateWithLateArrivals(mqsh, 2_005, null);

        outcome.assertFailed(70, "the migration is finished");
        int lost = Integer.parseInt(outcome.err().replaceFirst("(?s).*at least (\\d+) messages.*", "$1"));
        assertThat(bodies()).isEqualTo(numbers(1, 2_006 - lost));
        assertNothingIsLeftBehind();
    }

    @Test
    void aLateArrivalIsSavedInAFileIfTheAnswerToTheDeletionIsLost() throws IOException {
        setUp("queue create orders --type quorum");
        URI url = URI.create(amqpUrl(vhost));
        Outcome stopped;
        try (Relay relay = new Relay(url.getPort(), Long.MAX_VALUE)) {
            relay.before(Clients.utf8("\0\062\0\050\0\0\006orders"), () -> {
                AtomicBoolean delivered = new AtomicBoolean();
                relay.before(Clients.utf8("late arrival"), () -> delivered.set(true));
                publish("", "orders", new AMQP.BasicProperties(), "late arrival");
                await().atMost(Cli.PATIENCE).untilTrue(delivered);
                relay.cutBefore(Clients.utf8("\0\062\0\051"));
            });
            stopped = mqsh.with(
                            "MQSH_URL",
                            mqsh.variables().get("MQSH_URL").replace(":" + url.getPort(), ":" + relay.port()))
                    .run("queue", "migrate", "orders", "--type", "classic", "--force");
        }
        stopped.assertFailed(5, "Saved 1 message", "may be lost", "unfinished");

        await().atMost(Cli.PATIENCE).untilAsserted(() -> mqsh.ok("queue", "migrate", "orders"));
        mqsh.ok("replay", stopped.err().replaceFirst("(?s).*mqsh replay (\\S+\\.jsonl).*", "$1"));

        assertThat(bodies()).containsExactly("late arrival");
    }

    @Test
    void aLateArrivalThatCannotBePublishedIsSavedInAFile() throws IOException {
        Cli other = asUser("management", ".*", ".*");
        Outcome stopped = migrateWithLateArrivals(
                other, 1, new AMQP.BasicProperties.Builder().userId("guest").build());
        stopped.assertFailed(6, "Saved 1 message", "unfinished");

        mqsh.ok("queue", "migrate", "orders");
        mqsh.ok("replay", stopped.err().replaceFirst("(?s).*mqsh replay (\\S+\\.jsonl).*", "$1"));

        assertThat(bodies()).isEqualTo(numbers(1, 2));
    }

    @Test
    void aMessageThatTheBrokerRefusesStopsItAndTheSameJobIsFinishedLater() {
        setUp("queue create orders");
        fill("orders", 2);
        publish("", "orders", new AMQP.BasicProperties.Builder().userId("guest").build(), "3");
        Cli other = asUser("management", ".*", ".*");

        other.run(TO_QUORUM).assertFailed(6, "--drop-user-id", "unfinished");
        other.run("queue", "migrate", "orders", "--arg", "x-max-length=9", "--force")
                .assertFailed(6, "earlier migration");
        other.ok("queue", "migrate", "orders", "--drop-user-id", "--force");

        assertThat(orders().path("type").asText()).isEqualTo("quorum");
        assertThat(bodies()).isEqualTo(numbers(1, 3));
        assertNothingIsLeftBehind();
    }

    @Test
    void theLongestNameLeavesRoomForTheHoldingQueues() {
        String name = "é".repeat(127);
        setUp("send " + name + " 1 --create", "queue migrate " + name + " --type quorum --force");

        assertThat(drain(name)).containsExactly("1");
        assertNothingIsLeftBehind();
    }

    @Test
    void itLeavesAloneWhatItDidNotCreateOrCouldUnbalance() {
        setUp("queue create orders", "send orders.mqsh-backlog mine --create");
        mqsh.run(TO_QUORUM).assertFailed(6, "no record of creating it");

        setUp(
                "queue delete orders.mqsh-backlog --force",
                "exchange create shards --type x-consistent-hash",
                "bind shards orders -k 1");
        mqsh.run(TO_QUORUM).assertFailed(6, "x-consistent-hash");
    }
}
