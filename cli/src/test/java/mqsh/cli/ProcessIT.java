package mqsh.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.support.Words;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** What only a real process shows: the launcher, pipes, a full disk and signals. */
class ProcessIT extends OnRabbitMq {
    @Test
    void theLauncherWorksThroughALinkAndKeepsNonAsciiArgumentsInTheCLocale() throws Exception {
        String queue = newQueue();
        Files.createSymbolicLink(home.resolve("linked mqsh"), Cli.launcher());

        Outcome outcome = mqsh().with("LC_ALL", "C")
                .bash("'./linked mqsh' -q send " + queue + " $'\\xe2\\x82\\xac1 *'")
                .assertOk();

        assertThat(outcome.out() + outcome.err()).isEmpty();
        assertThat(drain(queue)).containsExactly("€1 *");
    }

    @Test
    void aPlainSendAndReceiveLoadNoHeavyLibrary() throws Exception {
        String queue = newQueue();

        mqsh().bash("MQSH_JAVA_OPTS=-Xlog:class+load:file=send.log mqsh send " + queue
                        + " x && MQSH_JAVA_OPTS=-Xlog:class+load:file=receive.log mqsh receive " + queue)
                .assertOk();

        for (String log : List.of("send.log", "receive.log")) {
            List<String> loaded = Files.readAllLines(home.resolve(log));
            assertThat(loaded)
                    .filteredOn(line -> line.contains(" mqsh.cli.Main "))
                    .singleElement()
                    .asString()
                    .contains("shared objects file");
            assertThat(loaded)
                    .filteredOn(Pattern.compile(
                                    "ObjectMapper|io\\.netty\\.(channel|handler)|org\\.jline|sun\\.security\\.ssl|java\\.net\\.http|org\\.apache|mqsh\\.server")
                            .asPredicate())
                    .isEmpty();
        }
    }

    @Test
    void aClosedPipeEndsASubscriptionAtOnceAndQuietly() throws Exception {
        String queue = queueOf(1);

        Outcome outcome = mqsh().bash("set -o pipefail; mqsh -q subscribe " + queue + " | head -1")
                .assertOk();

        assertThat(outcome.out()).isEqualTo("1\n");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void whatAClosedPipeDidNotTakeStaysInTheQueue() throws Exception {
        String queue = newQueue();
        mqsh().ok("send", queue, "x".repeat(100_000), "--count", "10");

        Outcome outcome = mqsh().bash("set -o pipefail; mqsh dump " + queue + " --take | head -1 | wc -l");

        assertThat(outcome.status()).isEqualTo(141);
        assertThat(outcome.err()).isEmpty();
        assertThat(ready(queue)).isEqualTo(9);
    }

    @Test
    void aFullDiskLosesNothing() throws Exception {
        String queue = queueOf(3_000);

        mqsh().bash("mqsh dump " + queue + " --take >/dev/full").assertFailed(70, "No space left");
        mqsh().bash("ulimit -f 100; mqsh dump " + queue + " --take >partial.jsonl")
                .assertFailed(70, "File too large", "Dumped and removed");

        Stream<String> written = Files.readAllLines(home.resolve("partial.jsonl")).stream()
                .filter(line -> line.endsWith("\"}"))
                .map(line -> line.replaceAll(".*\"(\\d+)\"}", "$1"));
        assertThat(Stream.concat(written, drain(queue).stream()).distinct().toList())
                .isEqualTo(numbers(1, 3_000));
    }

    @Test
    void aSignalStopsAMoveCleanly() throws Exception {
        String from = queueOf(2_000);
        String to = newQueue();
        Path err = home.resolve("move.err");
        Process move = mqsh().process("move", from, to, "--rate", "50")
                .redirectError(err.toFile())
                .start();
        try {
            await().atMost(Cli.PATIENCE).until(() -> ready(to) > 0);
        } finally {
            move.destroy();
        }

        assertThat(move.waitFor()).isEqualTo(130);
        assertThat(Files.readString(err)).contains("Moved " + Words.messages(ready(to)) + ".");
        assertThat(ready(from) + ready(to)).isEqualTo(2_000);
    }

    @Test
    void serveSaysWhereItListensAndStockClientsWorkAgainstIt() throws Exception {
        Process serve = mqsh().process("serve", "--amqp-port", "0", "--http-port", "0", "--stomp-port", "0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            String url = serve.inputReader(UTF_8).readLine();
            assertThat(url).matches("amqp://127.0.0.1:\\d+");

            Outcome outcome = Cli.in(home).on(url).bash("""
                    set -e
                    amqp-declare-queue -u $MQSH_URL -d -q q >/dev/null
                    amqp-publish -u $MQSH_URL -r q -b 'from amqp-tools'
                    mqsh receive q
                    mqsh send q 'from mqsh'
                    /usr/bin/python3 -c 'import os, pika; print(pika.BlockingConnection(pika.URLParameters(os.environ["MQSH_URL"])).channel().basic_get("q")[2].decode())'
                    """).assertOk();

            assertThat(outcome.lines()).containsExactly("from amqp-tools", "from mqsh");
            mqsh().run("serve", "--amqp-port", url.replaceAll(".*:", ""), "--http-port", "0", "--stomp-port", "0")
                    .assertFailed(70, "in use");
        } finally {
            serve.destroy();
        }
        assertThat(serve.waitFor()).isZero();
    }
}
