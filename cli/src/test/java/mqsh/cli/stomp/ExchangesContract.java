package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;

/** For RabbitMQ and the embedded broker, where AMQP sets things up and checks them. */
interface ExchangesContract extends StompContract {
    AmqpBrokerUnderTest amqp();

    @Override
    default String newQueue() {
        return amqp().newQueue();
    }

    @Override
    default List<String> drain(String queue) {
        return amqp().drain(queue);
    }

    /** A redelivered one ends in a star. */
    private List<String> drainMarked(String queue) {
        return amqp().client(channel -> Clients.drainTexts(channel, queue));
    }

    @Test
    default void takingThreeTouchesNoOthers() {
        String queue = queueOf(6);
        assertThat(mqsh().ok("receive", queue, "--count", "3").lines()).isEqualTo(numbers(1, 3));
        assertThat(drainMarked(queue)).isEqualTo(numbers(4, 6));
    }

    @Test
    default void takingMoreThanOneWindowTouchesNoOthers() {
        String queue = queueOf(1203);
        assertThat(mqsh().ok("receive", queue, "--count", "1200").lines()).isEqualTo(numbers(1, 1200));
        assertThat(drainMarked(queue)).isEqualTo(numbers(1201, 1203));
    }

    @Test
    default void aMissingQueueIsNeitherCreatedNorSentTo() {
        String queue = newName() + "/a b";
        mqsh().run("send", queue, "x").assertFailed(4, "no queue", "--create");
        mqsh().run("receive", queue).assertFailed(4, "no queue");
        mqsh().run("send", "-e", queue, "x").assertFailed(4, "no exchange");
        amqp().mqsh().run("receive", queue).assertFailed(4);

        mqsh().ok("send", queue, "x", "--create");
        assertThat(drain(queue)).containsExactly("x");
    }

    @Test
    default void anAutoDeleteQueueIsNotRead() {
        for (boolean durable : List.of(true, false)) {
            String queue = newName();
            amqp().client(channel -> channel.queueDeclare(queue, durable, false, true, null));
            fill(queue, 2);
            mqsh().run("receive", queue).assertFailed(6, "auto-delete", "--force");
            assertThat(drainMarked(queue)).isEqualTo(numbers(1, 2));
        }
    }

    @Test
    default void aFilterTakesOnlyItsMatch() {
        String classic = queueOf(3);
        assertThat(mqsh().ok("receive", classic, "--where", ".json == 2").lines())
                .containsExactly("2");
        assertThat(drain(classic)).containsExactly("1", "3");

        String quorum = fill(amqp().queueWith("x-queue-type=quorum", "x-delivery-limit=2"), 1);
        for (int run = 0; run < 3; run++) {
            mqsh().run("receive", quorum, "--where", ".json == 2", "-t", "100ms")
                    .assertFailed(3);
        }
        mqsh().run("receive", quorum, "--selector", "a = 1").assertFailed(7, "--where");
        assertThat(mqsh().ok("receive", quorum).lines()).containsExactly("1");
    }

    @Test
    default void aRequestOverOneProtocolIsAnsweredOverTheOther() {
        for (List<Cli> sides : List.of(List.of(mqsh(), amqp().mqsh()), List.of(amqp().mqsh(), mqsh()))) {
            String queue = newQueue();
            try (Cli.Running service =
                    sides.get(0).start("reply", queue, "pong").awaitListening()) {
                assertThat(sides.get(1)
                                .ok("request", queue, "ping", "-t", "60s")
                                .lines())
                        .containsExactly("pong");
            }
        }
    }

    @Test
    default void aWrongPasswordIsRefusedAndNotShown() {
        String url = mqsh().variables().get("MQSH_URL").replace("guest:guest", "guest:hunter2");
        assertThat(mqsh().on(url)
                        .run("send", "q", "x")
                        .assertFailed(6, "refused")
                        .err())
                .doesNotContain("hunter2");
    }

    @Test
    default void aLongMoveKeepsTheOrderOfEitherKindOfQueue() {
        String quorum = amqp().queueWith("x-queue-type=quorum");
        String last = newQueue();

        mqsh().ok("move", queueOf(3000), quorum);
        assertThat(mqsh().ok("move", quorum, last, "--lossy").err()).doesNotContain("taken for its end");

        assertThat(drainMarked(last)).isEqualTo(numbers(1, 3000));
    }

    @Test
    default void aMoveThatWouldLoseMessagesIsRefused() {
        String from = queueOf(3);
        String small = fill(amqp().queueWith("x-max-length=2"), 2);

        mqsh().run("move", from, small).assertFailed(6, "drops its oldest");
        mqsh().run("move", from, amqp().queueWith("x-message-ttl=0")).assertFailed(6, "TTL of 0");
        mqsh().run("move", from, "/temp-queue/x").assertFailed(6, "is temporary");
        mqsh().run("move", from, "/reply-queue/x").assertFailed(6, "is temporary");
        mqsh().run("move", from, "/amq/queue/" + from).assertFailed(6, "both the source and the destination");

        assertThat(drainMarked(from)).isEqualTo(numbers(1, 3));
        assertThat(drain(small)).isEqualTo(numbers(1, 2));
    }

    @Test
    default void noneIsAPassOnlyWithoutAnotherConsumer() {
        String queue = newQueue();
        mqsh().ok("expect", queue, "--none", "-t", "100ms");

        Outcome beside = amqp().client(channel -> {
            channel.basicConsume(queue, (tag, delivery) -> {}, tag -> {});
            return mqsh().run("expect", queue, "--none", "-t", "100ms");
        });

        beside.assertFailed(6, "other consumer");
    }

    @Test
    default void aSessionOutlivesASubscriptionToABusyTopic() {
        String topic = newName();
        try (Cli.Running script = mqsh().withInput(("subscribe topic://" + topic + " -n 5\n").repeat(5))
                .start("run", "-")) {
            amqp().client(channel -> {
                while (!script.hasEnded()) {
                    for (int i = 0; i < 100; i++) {
                        channel.basicPublish("amq.topic", topic, null, new byte[1]);
                    }
                    channel.exchangeDeclarePassive("amq.topic");
                }
                return topic;
            });

            assertThat(script.finish().assertOk().err()).doesNotContain("lost");
        }
    }

    @Test
    default void whatIsTakenFromAQuorumQueueInBulkIsGoneAndTheRestKeepsItsOrder() {
        String queue = fill(amqp().queueWith("x-queue-type=quorum"), 3000);

        assertThat(mqsh().ok("receive", queue, "-n", "2000", "-t", "60s").lines())
                .isEqualTo(numbers(1, 2000));
        assertThat(mqsh().ok("dump", queue, "--take", "--where", ".json > 2100", "--lossy")
                        .lines())
                .hasSize(900);

        // A quorum queue takes back what a closed connection held in its own time.
        await().atMost(Cli.PATIENCE).until(() -> amqp().ready(queue) >= 100);
        assertThat(drain(queue)).isEqualTo(numbers(2001, 2100));
    }

    @Override
    default long unacknowledged(String queue) {
        return amqp().mqsh()
                .ok("queue", "show", queue, "-o", "json")
                .json()
                .path("messages")
                .asLong(-1);
    }
}
