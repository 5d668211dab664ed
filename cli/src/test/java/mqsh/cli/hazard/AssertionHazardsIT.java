package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An assertion passes only on what it saw. */
class AssertionHazardsIT extends OnRabbitMq {
    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void whatWaitsIsScannedToItsEndWhateverTheTimeout(String type) {
        String queue = fill(queueWith("x-queue-type=" + type), 20_000);

        mqsh().run("expect", queue, "--none", "--where", ".json == 20000", "--timeout", "0")
                .assertFailed(1, "one arrived");
        mqsh().run("expect", queue, "--exactly", "--where", ".json == 1 or .json == 19999", "--timeout", "0")
                .assertFailed(1, "one more");
        assertThat(mqsh().ok("receive", queue, "--where", ".json == 19998", "--timeout", "0")
                        .lines())
                .containsExactly("19998");
        mqsh().run("receive", queue, "--where", ".json == 0", "--timeout", "0").assertFailed(3, "no message");
    }

    @Test
    void aQueueTooDeepToScanIsNoPass() {
        String queue = newQueue();
        mqsh().ok("send", queue, "x", "--transient", "--count", String.valueOf(ReadRequest.MAX_HELD + 2_000));

        mqsh().run("expect", queue, "--none", "--where", "false", "--timeout", "0")
                .assertFailed(6, "partial");
    }

    @Test
    void aFilterThatFailsIsNoPass() {
        String queue = queueOf(2);

        mqsh().run("expect", queue, "--none", "--where", ".json | ascii_downcase == \"x\"", "--timeout", "0")
                .assertFailed(1, "cannot tell whether 2 messages");

        assertThat(drain(queue)).isEqualTo(numbers(1, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void besideAnApplicationAbsenceIsNotClaimed(String type) throws Exception {
        String exchange = newExchange("fanout");
        String queue = queueWith("x-queue-type=" + type);
        mqsh().ok("bind", exchange, queue);
        try (Connection application = connect()) {
            application.createChannel().basicConsume(queue, true, (tag, message) -> {}, tag -> {});

            mqsh().run("expect", queue, "--none", "--timeout", "0").assertFailed(6, "1 other consumer", "-e");
            mqsh().run("expect", queue, "--exactly", "--timeout", "0").assertFailed(6, "1 other consumer");
            mqsh().run("expect", "-e", exchange, "--none", "--timeout", "0", "--", "mqsh", "send", "-e", exchange, "x")
                    .assertFailed(1, "one arrived");
            mqsh().run("expect", queue, "--none", "--force", "--timeout", "0", "--", "mqsh", "send", queue, "x")
                    .assertFailed(1, "one arrived");
        }
    }

    @Test
    void anApplicationThatJoinsLaterIsNoticed() throws Exception {
        String queue = newQueue();
        Path gate = home.resolve(newName());
        try (Connection application = connect();
                Cli.Running expect = mqsh().start(
                                "expect",
                                queue,
                                "--none",
                                "--timeout",
                                "0",
                                "--",
                                "sh",
                                "-c",
                                "echo started; until [ -e " + gate + " ]; do sleep 0.01; done")
                        .awaitErr("started")) {
            application.createChannel().basicConsume(queue, true, (tag, message) -> {}, tag -> {});
            Files.createFile(gate);

            expect.finish().assertFailed(6, "1 other consumer");
        }
    }

    @Test
    void allThatReachedAnExchangeInTimeIsScanned() throws Exception {
        expectNoneBehindABurst().assertFailed(1, "one arrived");
    }

    @Test
    void havingMissedMessagesOfAnExchangeIsNoPass() throws Exception {
        String policy = "policies/" + vhost + "/short";
        api.call("PUT", policy, "{\"pattern\":\"^amq.gen\",\"definition\":{\"max-length\":100}}");
        try {
            expectNoneBehindABurst().assertFailed(6, "missed some messages");
        } finally {
            api.call("DELETE", policy, "");
        }
    }

    /** The network stalls while more is published than mqsh fetches ahead, with one match near the end. */
    private Outcome expectNoneBehindABurst() throws Exception {
        String exchange = newExchange("fanout");
        Path gate = home.resolve(newName());
        String command = "echo started; until [ -e " + gate + " ]; do sleep 0.01; done";
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE);
                Cli.Running expect = mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                        .start(
                                "expect",
                                "-e",
                                exchange,
                                "--none",
                                "-w",
                                ".json == 9000",
                                "-t",
                                "0",
                                "--",
                                "sh",
                                "-c",
                                command)
                        .awaitErr("started")) {
            relay.stall(Cli.PATIENCE);
            mqsh().ok("send", "-e", exchange, "--template", "{{seq}}", "--transient", "--count", "10000");
            Files.createFile(gate);
            relay.stall(Duration.ofSeconds(1));
            return expect.finish();
        }
    }
}
