package mqsh.cli.driver.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** Queues of which a passive declaration says 0, though they hold messages. */
class QuorumDepthIT extends OnRabbitMq {
    private static final String LEADER = """
            {ok, Q} = rabbit_amqqueue:lookup(rabbit_misc:r(<<"%s">>, queue, <<"slow">>)), sys:%s(amqqueue:get_pid(Q)).""";

    @Test
    void messagesThatWaitToBeDeadLetteredAreCounted() throws IOException {
        mqsh().ok(
                        "queue",
                        "create",
                        "parked",
                        "--type",
                        "quorum",
                        "--arg",
                        "x-message-ttl=0",
                        "--arg",
                        "x-dead-letter-exchange=nowhere",
                        "--arg",
                        "x-dead-letter-strategy=at-least-once",
                        "--arg",
                        "x-overflow=reject-publish");
        mqsh().ok("send", "parked", "x", "--count", "3");
        awaitReady("parked", 0);

        assertNobodyTakesItForEmpty("parked", "holds 3 messages");

        assertThat(mqsh().ok("queue", "show", "parked", "-o", "json")
                        .json()
                        .path("messages")
                        .asInt())
                .isEqualTo(3);
        mqsh().ok("queue", "delete", "parked", "--force");
    }

    @Test
    void aLeaderThatDoesNotAnswerIsNotAnEmptyQueue() throws Exception {
        mqsh().ok("queue", "create", "slow", "--type", "quorum");
        mqsh().ok("send", "slow", "x");
        rabbit.ctl("eval", LEADER.formatted(vhost, "suspend"));
        try {
            assertNobodyTakesItForEmpty("slow", "'slow'");
        } finally {
            rabbit.ctl("eval", LEADER.formatted(vhost, "resume"));
        }

        assertThat(mqsh().ok("receive", "slow").lines()).containsExactly("x");
        mqsh().ok("wait", "--queue", "slow", "--empty", "--timeout", "1s");
        mqsh().ok("queue", "delete", "slow");
    }

    private void assertNobodyTakesItForEmpty(String queue, String reason) throws IOException {
        Files.writeString(home.resolve("none.yaml"), "queues: []");
        List<Cli.Running> removals = List.of(
                mqsh().start("queue", "delete", queue),
                mqsh().start("queue", "purge", queue),
                mqsh().start("topology", "apply", "none.yaml", "--prune"));

        mqsh().run("wait", "--queue", queue, "--empty", "--timeout", "1s").assertFailed(3, queue);

        removals.forEach(removal -> removal.finish().assertFailed(6, reason, "--force"));
    }
}
