package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways that reading a queue can lose or disturb messages, on the real RabbitMQ. */
class ReadingHazardsIT extends OnRabbitMq {
    private static final String QUORUM = "x-queue-type=quorum";

    private String quorumQueueThatAllowsLooks(String... more) {
        List<String> arguments = new ArrayList<>(List.of(more));
        arguments.add(QUORUM);
        if (series().equals("4.0")) {
            arguments.add("x-delivery-limit=-1");
        }
        return queueWith(arguments.toArray(String[]::new));
    }

    private String autoDeleteQueue() {
        return client(channel ->
                channel.queueDeclare(newName(), true, false, true, null).getQueue());
    }

    @Test
    void anAutoDeleteQueueSurvivesEveryKindOfRead() {
        String queue = fill(autoDeleteQueue(), 400);

        assertThat(mqsh().ok("receive", queue, "--count", "3").lines()).isEqualTo(numbers(1, 3));
        assertThat(mqsh().ok("receive", queue, "--count", "197").lines()).isEqualTo(numbers(4, 200));
        assertThat(withoutApi().ok("subscribe", queue, "--count", "2").lines()).isEqualTo(numbers(201, 202));
        assertThat(mqsh().ok("dump", queue).lines()).hasSize(198);
        mqsh().run("subscribe", queue).assertFailed(6, "auto-delete");

        assertThat(withoutApi().ok("receive", queue, "--all").lines()).isEqualTo(numbers(203, 400));
        assertThat(ready(queue)).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "classic, subscribe, 3",
        "classic, receive, 9000",
        "classic, subscribe, 1500",
        "quorum, subscribe, 3",
        "quorum, receive, 3",
        "quorum, receive, 9000"
    })
    void takingSomeTouchesNoOthers(String type, String command, int count) {
        String queue = fill(queueWith("x-queue-type=" + type), count + 20);

        assertThat(mqsh().ok(command, queue, "--count", String.valueOf(count)).lines())
                .isEqualTo(numbers(1, count));

        List<JsonNode> rest = mqsh().ok("dump", queue, "--take").jsonLines();
        assertThat(rest).extracting(message -> message.path("body").asText()).isEqualTo(numbers(count + 1, count + 20));
        assertThat(rest).noneMatch(message -> message.path("redelivered").asBoolean());
    }

    @Test
    void whatWasPrintedIsAcknowledgedWhileTheRestIsAwaited() {
        String queue = queueOf(2);
        try (Cli.Running subscriber =
                mqsh().start("subscribe", queue, "--count", "3").awaitOut("2\n")) {
            await().atMost(Cli.PATIENCE)
                    .until(() -> mqsh().ok("queue", "show", queue, "-o", "json")
                                    .json()
                                    .path("messages")
                                    .asInt()
                            == 0);
            fill(queue, 2);

            assertThat(subscriber.finish().assertOk().lines()).containsExactly("1", "2", "1");
        }
        assertThat(mqsh().ok("dump", queue).json().path("redelivered").asBoolean())
                .isFalse();
    }

    /** Before 4.3 every look counts. From then on, only under a limit of 0 does one that is cut short destroy anything. */
    private int limitThatForbidsLooks(int before43) {
        return series().equals("4.3") ? 0 : before43;
    }

    @Test
    void noLookIsAllowedWhereItCouldDestroyAMessage() {
        int limit = limitThatForbidsLooks(2);
        String queue = fill(queueWith(QUORUM, "x-delivery-limit=" + limit), 3);
        String other = newQueue();

        for (String look : List.of(
                "peek Q",
                "dump Q",
                "copy Q " + other,
                "receive Q --where true",
                "subscribe Q --where true",
                "move Q " + other + " --where true",
                "dead-letters list Q",
                "dead-letters retry Q --reason rejected",
                "dead-letters retry Q --dry-run")) {
            mqsh().run(look.replace("Q", queue).split(" ")).assertFailed(6, "delivery limit of " + limit, "--force");
        }
        withoutApi().run("peek", queue).assertFailed(6, "cannot tell what kind", "refused the login");

        assertThat(mqsh().ok("peek", queue, "--force", "--count", "1").lines()).containsExactly("1");
        assertThat(drain(queue)).isEqualTo(numbers(1, 3));
    }

    @Test
    void aPolicyThatWasJustSetCountsAndTheLowerLimitWins() {
        String byPolicy = queueWith(QUORUM, "x-delivery-limit=10");
        String byOperator = queueWith(QUORUM);
        policy("policies", byPolicy, "{\"delivery-limit\":" + limitThatForbidsLooks(2) + "}");
        policy("operator-policies", byOperator, "{\"delivery-limit\":" + limitThatForbidsLooks(3) + "}");

        mqsh().run("peek", byPolicy).assertFailed(6, "delivery limit of " + limitThatForbidsLooks(2));
        mqsh().run("peek", byOperator).assertFailed(6, "delivery limit of " + limitThatForbidsLooks(3));
    }

    @Test
    void aFailingOutputCostsOnlyOneMessageAnAttempt() {
        String queue = fill(queueWith(QUORUM, "x-delivery-limit=2"), 5);

        mqsh().withOutput(out -> Streams.failing("Broken pipe")).ok("subscribe", queue);

        awaitReady(queue, 5);
        assertThat(mqsh().ok("dump", queue, "--take").jsonLines())
                .filteredOn(message -> message.path("redelivered").asBoolean())
                .hasSize(1);
    }

    @Test
    void looksAtAQuorumQueueKeepItsOrder() {
        String queue = fill(quorumQueueThatAllowsLooks(), 100);

        for (int look = 0; look < 3; look++) {
            assertThat(mqsh().ok("peek", queue, "--count", "40").lines()).isEqualTo(numbers(1, 40));
            assertThat(mqsh().ok("dump", queue).lines()).hasSize(100);
        }
        assertThat(mqsh().ok("receive", queue, "--where", ".json == 100").lines())
                .containsExactly("100");

        assertThat(drain(queue)).isEqualTo(numbers(1, 99));
    }

    @Test
    void noLookIsAllowedAtADropHeadQuorumQueue() {
        mqsh().run("peek", fill(quorumQueueThatAllowsLooks("x-max-length=5"), 5))
                .assertFailed(6, "length limit");
    }

    @Test
    void aStreamIsReadFromItsStartAndNeverEmptied() {
        String stream = fill(queueWith("x-queue-type=stream"), 5);

        assertThat(mqsh().ok("peek", stream, "--count", "5").lines()).isEqualTo(numbers(1, 5));
        assertThat(withoutApi().ok("receive", stream, "--count", "2").lines()).isEqualTo(numbers(1, 2));
        assertThat(mqsh().ok("dump", stream, "--offset", "3").lines()).hasSize(2);
        mqsh().run("move", stream, newQueue()).assertFailed(7, "stream", "copy");
        mqsh().run("queue", "purge", stream, "--force").assertFailed(7, "stream");
    }

    @Test
    void aSingleActiveConsumerIsNeitherStarvedNorAnObstacle() throws Exception {
        String classic = fill(queueWith("x-single-active-consumer=true"), 4);
        String quorum = fill(quorumQueueThatAllowsLooks("x-single-active-consumer=true"), 4);
        try (Connection application = connect()) {
            Channel channel = application.createChannel();
            channel.basicQos(1);
            channel.basicConsume(classic, false, (tag, message) -> {}, tag -> {});
            awaitReady(classic, 3);

            Outcome peek = mqsh().ok("peek", classic, "--count", "2");
            assertThat(peek.lines()).isEqualTo(numbers(2, 3));
            assertThat(peek.err()).contains("1 more ready, 1 unacknowledged");
            assertThat(mqsh().ok("subscribe", classic, "--count", "3").lines()).isEqualTo(numbers(2, 4));
            mqsh().run("peek", quorum).assertFailed(7, "single active consumer");
            mqsh().run("receive", quorum).assertFailed(7, "single active consumer");
        }
    }

    @Test
    void aQueueWhoseMessagesAreAllUnacknowledgedIsNotDeleted() throws Exception {
        String classic = queueOf(1);
        String quorum = fill(queueWith(QUORUM), 1);
        try (Connection application = connect()) {
            application.createChannel().basicGet(classic, false);
            application.createChannel().basicGet(quorum, false);

            mqsh().run("queue", "delete", classic).assertFailed(6, "1 of them unacknowledged");
            mqsh().run("queue", "delete", quorum).assertFailed(6, "--force");
            withoutApi().run("queue", "delete", classic).assertFailed(6, "may hold unacknowledged");
            assertThat(mqsh().ok("dump", classic).err()).contains("lacks 1 message");
        }
    }

    @Test
    void aStalledOutputHoldsOneMessageAndAcknowledgesNothing() throws Exception {
        String queue = queueOf(200);
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        try (Cli.Running subscriber = mqsh().withOutput(out -> Streams.stalling(out, stalled, release))
                .start("subscribe", queue, "--count", "200")) {
            stalled.await();
            awaitReady(queue, 199);
            int held = mqsh().ok("queue", "show", queue, "-o", "json")
                    .json()
                    .path("messages_unacknowledged")
                    .asInt();
            release.countDown();

            assertThat(held).isEqualTo(1);
            assertThat(subscriber.finish().assertOk().lines()).isEqualTo(numbers(1, 200));
        }
    }

    @Test
    void aDumpThatLeavesMessagesHoldsAStatedMaximum() {
        String queue = newQueue();
        mqsh().ok("send", queue, "x", "--transient", "--count", String.valueOf(ReadRequest.MAX_HELD + 1));

        Outcome dump = mqsh().run("dump", queue).assertFailed(6, "partial", "--take", "move");

        assertThat(dump.lines()).hasSize(ReadRequest.MAX_HELD);
        awaitReady(queue, ReadRequest.MAX_HELD + 1);
    }

    @Test
    void subscribeReconnectsAndSaysSo() throws IOException {
        String queue = queueOf(1);
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE);
                Cli.Running subscriber = mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                        .start("subscribe", queue)
                        .awaitOut("1\n")) {
            relay.cut();
            subscriber.awaitErr("reconnected");
            mqsh().ok("send", queue, "after");

            assertThat(subscriber.awaitOut("after").interrupt().assertOk().err())
                    .contains("lost the connection");
        }
    }

    @Test
    void aMessageWhoseHeadersCannotBeReadIsNamedAndLeft() {
        String queue = queueOf(1);
        String aside = newQueue();
        Map<String, Object> headers = Map.of();
        for (int depth = 0; depth < 150; depth++) {
            headers = Map.of("in", headers);
        }
        publish(
                "",
                queue,
                new AMQP.BasicProperties.Builder()
                        .messageId("deep")
                        .headers(headers)
                        .build(),
                "2");

        Outcome listened = mqsh().run("subscribe", queue, "-o", "json").assertFailed(7, "'deep'", "was left", "move");

        assertThat(listened.lines()).hasSize(1);
        mqsh().ok("move", queue, aside);
        assertThat(drain(aside)).containsExactly("2");
    }

    @Test
    void aStalledNetworkIsNotTheEndOfAStream() throws Exception {
        String stream = fill(queueWith("x-queue-type=stream"), 5_000);
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE)) {
            Outcome dump = mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                    .withOutput(out -> new FilterOutputStream(out) {
                        private int lines;

                        @Override
                        public void write(int oneByte) throws IOException {
                            if (oneByte == '\n' && ++lines % 2_000 == 1) {
                                relay.stall(Duration.ofMillis(lines == 1 ? 2_000 : 500));
                            }
                            super.write(oneByte);
                        }
                    })
                    .ok("dump", stream);

            assertThat(dump.lines().size()).isEqualTo(5_000);
        }
    }
}
