package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Quorum queues of RabbitMQ 4.3, with its default limit of 20 unless a test says otherwise. */
class DeliveryLimitIT extends OnRabbitMq {
    private static final String QUORUM = "x-queue-type=quorum";

    /** As an application that crashes so often on the first message. */
    private void failFirst(String queue, int times) {
        client(channel -> {
            for (int i = 0; i < times; i++) {
                GetResponse got = await().atMost(Cli.PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .until(() -> channel.basicGet(queue, false), Objects::nonNull);
                channel.basicReject(got.getEnvelope().getDeliveryTag(), true);
            }
            return channel.queueDeclarePassive(queue);
        });
    }

    @Test
    void anIncidentCanBeHandledThroughTheLauncher() throws Exception {
        String dead = queueWith(QUORUM);
        String work = queueWith(QUORUM, "x-dead-letter-exchange=", "x-dead-letter-routing-key=" + dead);
        String parked = queueWith(QUORUM);
        Cli shell = mqsh().with("WORK", work).with("DEAD", dead).with("PARKED", parked);

        Outcome first = shell.bash("""
                set -eo pipefail
                mqsh bind amq.direct $WORK -k orders
                mqsh send -e amq.direct -k orders --template '{{seq}}' --count 5
                mqsh bindings --queue $WORK | grep -c amq.direct
                mqsh peek $WORK | paste -sd,
                mqsh receive $WORK --where '.json == 3' | cat
                mqsh move $WORK $PARKED --count 3
                """).assertOk();
        failFirst(work, 21);
        awaitReady(dead, 1);
        shell.bash("mqsh dead-letters retry $DEAD").assertOk();

        assertThat(first.lines()).containsExactly("1", "1,2,3,4,5", "3");
        assertThat(drain(parked)).containsExactly("1", "2", "4");
        assertThat(drain(work)).containsExactly("5");
    }

    @Test
    void looksCostNoAttemptAndKeepTheOrder() {
        String queue = fill(queueWith(QUORUM, "x-delivery-limit=4"), 30);
        String copies = newQueue();

        for (int round = 0; round < 2; round++) {
            assertThat(mqsh().ok("dump", queue).lines()).hasSize(30);
            assertThat(mqsh().ok("peek", queue, "--count", "3").lines()).isEqualTo(numbers(1, 3));
            mqsh().ok("copy", queue, copies, "--count", "12");
            mqsh().ok("expect", queue, "--none", "--where", ".json > 30", "--timeout", "0");
            mqsh().ok("dead-letters", "list", queue);
        }
        mqsh().ok("receive", queue, "--where", ".json == 1");

        List<JsonNode> left = mqsh().ok("dump", queue, "--take").jsonLines();
        assertThat(left).extracting(message -> message.path("body").asText()).isEqualTo(numbers(2, 30));
        assertThat(left)
                .allMatch(message -> message.at("/headers/x-delivery-count").asInt() == 0);
        assertThat(mqsh().ok("dump", copies).out()).doesNotContain("x-acquired-count");
    }

    @Test
    void aLookStopsAtHalfTheLimitAndATakeAtThreeQuarters() {
        String queue = fill(queueWith(QUORUM), 1);

        failFirst(queue, 9);
        mqsh().ok("peek", queue);
        failFirst(queue, 1);
        mqsh().run("peek", queue).assertFailed(6, "has failed 10 times", "after 21", "--force");
        mqsh().ok("peek", queue, "--force");
        failFirst(queue, 5);
        for (int run = 0; run < 10; run++) {
            mqsh().run("receive", queue).assertFailed(6, "has failed 15 times");
        }

        assertThat(mqsh().ok("receive", queue, "--force").lines()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 20})
    void deadLettersThatBroughtTheirCountAlongOutlastLooksAndFailures(int limit) {
        String dead = queueWith(QUORUM);
        String work = queueWith(
                QUORUM, "x-delivery-limit=" + limit, "x-dead-letter-exchange=", "x-dead-letter-routing-key=" + dead);
        for (int letters = 1; letters <= 3; letters++) {
            mqsh().ok("send", work, String.valueOf(letters));
            failFirst(work, limit + 1);
            awaitReady(dead, letters);
        }

        mqsh().withOutput(out -> Streams.failing("No space left on device"))
                .run("receive", dead)
                .assertFailed(70);
        assertThat(mqsh().ok("peek", dead, "--count", "1").lines()).hasSize(1);
        for (int look = 0; look < 12; look++) {
            assertThat(mqsh().ok("dead-letters", "list", dead, "-o", "json")
                            .json()
                            .at("/0/messages")
                            .asInt())
                    .isEqualTo(3);
        }
        mqsh().ok("dead-letters", "retry", dead);

        assertThat(drain(work)).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void aQueueThatDelaysWhatIsPutBackIsNotLookedAt() {
        String queue = fill(queueWith(QUORUM), 2);
        policy("policies", queue, "{\"delayed-retry-type\":\"all\",\"delayed-retry-min\":60000}");

        mqsh().run("peek", queue).assertFailed(6, "overtake");
        assertThat(drain(queue)).isEqualTo(numbers(1, 2));
    }

    @Test
    void nothingIsHeldUntilTheConsumerTimeout() {
        String queue = fill(queueWith(QUORUM, "x-consumer-timeout=4000"), 2);

        mqsh().run("subscribe", queue, "--where", "false").assertFailed(6, "most of the 4s");

        assertThat(mqsh().ok("dump", queue, "--take").jsonLines())
                .hasSize(2)
                .allMatch(message -> message.at("/headers/x-delivery-count").asInt() == 0);
    }

    @Test
    void aLookUnderALowLimitFetchesMoreAsItHoldsMore() throws Exception {
        String queue = fill(queueWith(QUORUM, "x-delivery-limit=3"), 400);
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        try (Cli.Running peek = mqsh().withOutput(out -> Streams.stalling(out, stalled, release))
                .start("peek", queue, "--where", ".json == 400")) {
            stalled.await();
            // The queue counts each batch that is held as a consumer.
            int batches = client(channel -> channel.queueDeclarePassive(queue).getConsumerCount());
            release.countDown();

            assertThat(batches).isLessThan(100);
            assertThat(peek.finish().assertOk().lines()).containsExactly("400");
        }
        assertThat(drain(queue)).isEqualTo(numbers(1, 400));
    }

    @Test
    void whatAnEarlierLookHeldIsNotReportedAsMissing() {
        String queue = queueWith(QUORUM);
        fill(queue, 3);
        client(channel -> {
            channel.basicGet(queue, false);
            await().atMost(Cli.PATIENCE)
                    .until(() -> api.call("GET", "queues/" + vhost + "/" + queue, "")
                                    .path("messages_unacknowledged")
                                    .asInt()
                            == 1);
            return true;
        });
        awaitReady(queue, 3);

        assertThat(mqsh().ok("dump", queue).err()).doesNotContain("lacks");
    }
}
