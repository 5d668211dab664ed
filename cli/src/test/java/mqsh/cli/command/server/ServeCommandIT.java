package mqsh.cli.command.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import mqsh.cli.support.Words;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code serve -- COMMAND} and the example scripts, as real processes. */
class ServeCommandIT {
    private static final Path EXAMPLES = Cli.launcher().resolveSibling("examples");

    @TempDir
    Path home;

    @Test
    void exportsTheUrlsAndReturnsTheCommandsStatus() throws Exception {
        Outcome outcome = Cli.in(home)
                .bash("echo in | mqsh serve -- sh -c 'cat; printenv MQSH_URL MQSH_API AMQP_URL STOMP_URL; exit 42'");
        assertThat(outcome.status()).isEqualTo(42);
        assertThat(outcome.lines())
                .extracting(line -> line.replaceAll("://guest:guest@127.0.0.1:\\d+.*", ""))
                .containsExactly("in", "amqp", "http", "amqp", "stomp");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "HUP"})
    void passesASignalOnAndLeavesNothingBehind(String signal) throws Exception {
        Process serve = Cli.in(home)
                .process("serve", "--", "sh", "-c", "trap 'exit 17' " + signal + "; sleep 300 & echo $!; wait")
                .start();
        try {
            ProcessHandle sleeper = ProcessHandle.of(
                            Long.parseLong(serve.inputReader().readLine()))
                    .orElseThrow();
            new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + serve.pid())
                    .start()
                    .waitFor();
            assertThat(serve.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(serve.exitValue()).isEqualTo(17);
            assertThat(sleeper.info().command()).isEmpty();
        } finally {
            serve.destroyForcibly();
        }
    }

    @Test
    void theRoutingExamplePasses() {
        Cli.in(home)
                .ok(
                        "serve",
                        "--definitions",
                        example("shop.json"),
                        "--",
                        "mqsh",
                        "run",
                        example("routing.mqsh"),
                        "--junit",
                        "r.xml");
        assertThat(home.resolve("r.xml")).content().contains("failures=\"0\"", "fault advance");
    }

    @Test
    void theSmokeExampleRunsByItsShebang() throws Exception {
        assertThat(Cli.in(home)
                        .on("mem:")
                        .bash(Words.shellWord(example("smoke.mqsh")))
                        .assertOk()
                        .out())
                .isEqualTo("ping\n");
    }

    @Test
    void theServiceExamplePasses() throws Exception {
        assertThat(Cli.in(home)
                        .with("EXAMPLES", EXAMPLES.toString())
                        .bash("cd \"$EXAMPLES\" && mqsh serve --definitions shop.json -- ./service-test.sh")
                        .assertOk()
                        .lines())
                .hasSize(2);
    }

    private static String example(String name) {
        return EXAMPLES.resolve(name).toString();
    }
}
