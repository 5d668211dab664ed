package mqsh.cli.hazard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real pipes and files, through the launcher. */
class PipesIT extends OnRabbitMq {
    private Outcome bash(String queue, String script) throws Exception {
        return mqsh().with("Q", queue).bash(script);
    }

    @ParameterizedTest
    @CsvSource({"subscribe $Q, 1", "receive $Q --all, 4", "dump $Q --take, 250"})
    void headTakesAsManyAsItShows(String command, int lines) throws Exception {
        String queue = fill(queueWith("x-queue-type=quorum"), 300);

        assertThat(bash(queue, "mqsh " + command + " | head -" + lines).lines()).hasSize(lines);

        assertThat(drain(queue)).isEqualTo(numbers(lines + 1, 300));
    }

    @Test
    void aScriptWithAReportKnowsItsPipe() throws Exception {
        String queue = queueOf(40);
        String run = "echo receive $Q --all | mqsh run - --junit " + home.resolve("report.xml");

        assertThat(bash(queue, run + " | head -1").lines()).containsExactly("1");

        assertThat(drain(queue)).isEqualTo(numbers(2, 40));
    }

    @Test
    void aReaderThatFailsWithoutReadingTakesNone() throws Exception {
        String queue = queueOf(300);

        // The reader leaves as soon as there is something to read.
        Outcome outcome = bash(
                queue, "mqsh receive $Q --all | (until read -t 0; do sleep 0.01; done; false); echo ${PIPESTATUS[0]}");

        assertThat(outcome.lines()).containsExactly("141");
        assertThat(drain(queue)).isEqualTo(numbers(1, 300));
    }

    @Test
    void aParentThatReadsOnlyAfterTheExitGetsItsMessages() throws Exception {
        String queue = queueOf(30);
        Process receive = mqsh().process("receive", queue, "--count", "20").start();
        try {
            assertThat(receive.waitFor(Cli.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();

            assertThat(receive.exitValue()).isZero();
            assertThat(new String(receive.getInputStream().readAllBytes(), UTF_8).lines())
                    .isEqualTo(numbers(1, 20));
            assertThat(drain(queue)).isEqualTo(numbers(21, 30));
        } finally {
            receive.destroyForcibly();
        }
    }

    @Test
    void aBulkRunAndLargeMessagesPassWhole() throws Exception {
        String queue = queueOf(20_000);
        mqsh().withInput("x".repeat(300_000)).ok("send", queue, "--count", "3");

        List<String> lines = bash(queue, "set -o pipefail; mqsh receive $Q --all | cat")
                .assertOk()
                .lines();

        assertThat(lines.subList(0, 20_000)).isEqualTo(numbers(1, 20_000));
        assertThat(lines.subList(20_000, lines.size()))
                .extracting(String::length)
                .containsExactly(300_000, 300_000, 300_000);
        assertThat(ready(queue)).isZero();
    }

    @Test
    void aReplayToAMistypedQueueReadsNothing() throws Exception {
        String queue = queueOf(300);

        assertThat(bash(queue, "mqsh dump $Q --take | mqsh replay - typo").status())
                .isEqualTo(4);

        assertThat(drain(queue)).isEqualTo(numbers(1, 300));
    }

    @ParameterizedTest
    @CsvSource({"x-max-length=10, ''", "x-max-length=9999, --count 10"})
    void aReplayThatStopsSavesWhatItRead(String limit, String options) throws Exception {
        String queue = queueOf(3_000);
        String small = queueWith(limit, "x-overflow=reject-publish");

        Outcome outcome = bash(queue, "mqsh dump $Q --take | mqsh replay - " + small + " " + options);

        Matcher saved = Pattern.compile("saved in (\\S+\\.jsonl)").matcher(outcome.err());
        if (saved.find()) {
            assertThat(outcome.err()).doesNotContain("To resume: --from-line");
            mqsh().ok("replay", saved.group(1));
        }
        assertThat(ready(small)).isEqualTo(10);
        mqsh().ok("move", small, queue);
        assertThat(new HashSet<>(drain(queue))).as(outcome.err()).hasSize(3_000);
    }

    @Test
    void aFullDiskTakesNothing() throws Exception {
        String queue = queueOf(5);

        bash(queue, "mqsh receive $Q --all >/dev/full").assertFailed(70, "No space left");

        assertThat(drain(queue)).isEqualTo(numbers(1, 5));
    }

    @Test
    void aReconnectionBehindAnUnreadPipeRemovesOnlyWhatWasRead() throws Exception {
        String queue = queueOf(50);
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE)) {
            Process subscribe = mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                    .process("subscribe", queue, "--idle", "3s")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                await().atMost(Cli.PATIENCE)
                        .until(() -> subscribe.getInputStream().available() > 0);
                relay.cut();

                Set<String> everywhere =
                        new HashSet<>(new String(subscribe.getInputStream().readAllBytes(), UTF_8)
                                .lines()
                                .toList());
                everywhere.addAll(drain(queue));
                assertThat(everywhere).containsExactlyInAnyOrderElementsOf(numbers(1, 50));
            } finally {
                subscribe.destroyForcibly();
            }
        }
    }

    @Test
    void aDumpThatStopsWarnsAgainstOverwritingItsFile() throws Exception {
        String queue = queueOf(5_000);
        try (Relay relay = new Relay(rabbit.amqpPort(), 50_000)) {
            Outcome dump = mqsh().on("amqp://127.0.0.1:" + relay.port() + "/" + vhost)
                    .run("dump", queue, "part.jsonl", "--take");

            assertThat(dump.err()).contains("part.jsonl holds their only copy");
        }
        mqsh().run("dump", queue, "part.jsonl", "--take").assertFailed(6, "name another FILE");
    }
}
