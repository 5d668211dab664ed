package mqsh.cli.resident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.testing.ResidentRig.polling;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The safety rules through the resident process: pipes, signals, and the death of either side. */
class NoLossIT extends OnResident {
    private static void signal(String name, long pid) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
    }

    private void awaitConnections(int count) {
        polling().until(() -> broker.embedded().connectionCount() == count);
    }

    private void awaitUnacknowledged(int count) {
        polling().until(() -> queue.counts().unacknowledged() == count);
    }

    @Test
    void whatAReaderThatLeftDidNotReadStaysInTheQueue() throws Exception {
        mqsh.ok("send", "q", "{{seq}}", "--template", "-n", "10");

        Outcome outcome = resident.bash("set -o pipefail; mqsh receive q -n 10 | { read -r line; echo $line; }");

        assertThat(outcome.status()).isEqualTo(141);
        assertThat(outcome.out() + outcome.err()).isEqualTo("1\n");
        assertThat(mqsh.ok("receive", "q", "--all").lines()).hasSize(9).doesNotContain("1");
    }

    @Test
    void aMessageIsAcknowledgedOnlyOnceItHasLeftThePipe() throws Exception {
        broker.send("q", "body");
        Process receive = resident.process("receive", "q").start();
        polling().until(() -> receive.getInputStream().available() > 0);
        assertThat(queue.counts().unacknowledged()).isEqualTo(1);

        assertThat(receive.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("body\n");
        assertThat(receive.waitFor()).isZero();
        assertThat(queue.counts().unacknowledged() + queue.counts().ready()).isZero();
    }

    @Test
    void aLauncherThatIsKilledTakesNothingThatWasNotRead() throws Exception {
        broker.send("q", "x".repeat(500_000));
        Process receive = resident.process("receive", "q").start();
        polling().until(() -> receive.getInputStream().available() > 0);

        signal("KILL", receive.pid());

        awaitUnacknowledged(0);
        assertThat(queue.counts().ready()).isEqualTo(1);
    }

    /** A reader that neither reads nor leaves is given up on after five seconds, but not while the job is suspended. */
    @Test
    void aSuspendedLauncherTakesNothingThatWasNotRead() throws Exception {
        broker.send("q", "body");
        Process receive = resident.process("receive", "q").start();
        polling().until(() -> receive.getInputStream().available() > 0);

        signal("STOP", receive.pid());
        try {
            polling().during(Duration.ofSeconds(6)).until(() -> queue.counts().unacknowledged() == 1);
        } finally {
            signal("KILL", receive.pid());
        }

        awaitUnacknowledged(0);
        assertThat(queue.counts().ready()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "HUP", "KILL"})
    void aSignalEndsAWait(String name) throws Exception {
        Process receive = resident.process("receive", "q", "-t", "1m").start();
        awaitConnections(1);

        signal(name, receive.pid());

        assertThat(receive.waitFor()).isEqualTo(name.equals("KILL") ? 137 : 130);
        awaitConnections(0);
    }

    /** As Ctrl-C does, the signal reaches the launcher and ends the writer of its input. */
    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void halfABodyIsNotSent(String name) throws Exception {
        Process send = resident.process("send", "q").start();
        // More than a pipe holds, so the command is reading by the time that this is written.
        send.getOutputStream().write(new byte[200_000]);
        send.getOutputStream().flush();

        signal(name, send.pid());
        send.getOutputStream().close();

        assertThat(send.waitFor()).isEqualTo(name.equals("KILL") ? 137 : 130);
        resident.bash("mqsh receive q -t 1s").assertFailed(3);
    }

    @Test
    void ctrlCAtATerminalIsExit130() throws Exception {
        Process terminal = resident.process()
                // A run in the background passes SIGINT on as ignored, and a shell cannot undo that.
                .command(
                        "env",
                        "--default-signal=INT",
                        "script",
                        "-qec",
                        "exec '" + Cli.launcher() + "' receive q -t 1m",
                        "/dev/null")
                .start();
        awaitConnections(1);

        terminal.getOutputStream().write(3);
        terminal.getOutputStream().flush();

        assertThat(terminal.waitFor()).isEqualTo(130);
        awaitConnections(0);
    }

    @Test
    void ifItDiesUnderACommandTheExitIs8AndNothingIsRunAgain() throws Exception {
        broker.faults().block();
        Process send = resident.process("send", "q", "x").start();
        awaitConnections(1);

        process.destroyForcibly();

        assertThat(send.waitFor()).isEqualTo(8);
        assertThat(send.getErrorStream().readAllBytes()).asString(UTF_8).contains("may or may not");
    }

    @Test
    void aStuckCommandHoldsUpNoOtherAndIsFinishedAfterAStop() throws Exception {
        broker.declareQueue("other");
        Process stuck = resident.process("receive", "q", "-t", "1m").start();
        awaitConnections(1);

        assertThat(resident.bash("mqsh send other x && mqsh receive other")
                        .assertOk()
                        .lines())
                .isEqualTo(List.of("x"));
        process.destroy();
        polling().until(() -> rig.process().isEmpty());
        broker.send("q", "late");

        assertThat(stuck.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("late\n");
        assertThat(stuck.waitFor()).isZero();
    }

    @Test
    void oneThatDoesNotAnswerIsPassedOverAndRunsNothingLater() throws Exception {
        signal("STOP", process.pid());
        try {
            rig.offering(mqsh).bash("mqsh send q once").assertOk();
        } finally {
            signal("CONT", process.pid());
        }

        assertThat(resident.bash("mqsh receive q -n 2 -t 1s").lines()).containsExactly("once");
    }
}
