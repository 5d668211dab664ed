package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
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
    default void aFilterTakesOnlyItsMatchAndKeepsOffQuorumQueues() {
        String classic = queueOf(3);
        assertThat(mqsh().ok("receive", classic, "--where", ".json == 2").lines())
                .containsExactly("2");
        assertThat(drain(classic)).containsExactly("1", "3");

        String quorum = fill(amqp().queueWith("x-queue-type=quorum"), 1);
        mqsh().run("receive", quorum, "--where", ".json == 2").assertFailed(6, "failed delivery");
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
}
