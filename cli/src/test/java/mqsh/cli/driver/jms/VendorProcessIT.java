package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.HangingUp;
import mqsh.cli.testing.IgniteCluster;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only the packaged launcher can show: that no client is heard, leaves files, or is loaded without need. */
class VendorProcessIT {
    @TempDir
    Path home;

    private Outcome inEmptyFolder(Cli mqsh, String script) throws Exception {
        Path folder = Files.createDirectory(home.resolve("work"));
        Outcome outcome = mqsh.with("MQSH_JAVA_OPTS", "-Djava.io.tmpdir=" + folder + " -Duser.home=" + folder)
                .bash("cd work; " + script);
        assertThat(folder).isEmptyDirectory();
        return outcome;
    }

    @Test
    void activeMqAndArtemisPrintOnlyTheMessage() throws Exception {
        Outcome outcome = inEmptyFolder(
                Cli.in(home)
                        .on(
                                EmbeddedActiveMq.shared().url(),
                                EmbeddedActiveMq.shared().api())
                        .with("OTHER", EmbeddedArtemis.shared().url()),
                "mqsh -q send quiet hello --create && mqsh -q move quiet quiet --create --to-url $OTHER && mqsh -u $OTHER receive quiet");
        assertThat(List.of(outcome.out(), outcome.err())).containsExactly("hello\n", "");
    }

    @Test
    void igniteDeliversAndPrintsOnlyTheMessage() throws Exception {
        Outcome outcome = inEmptyFolder(Cli.in(home).on(IgniteCluster.shared().url()), """
                { mqsh subscribe topic://quiet --remote --nodes role=worker0 -n 1 -t 80s 2>&1 >&3 |
                    { read -r listening; mqsh -q send topic://quiet hello --nodes servers; cat >&2; }; } 3>&1
                """);
        assertThat(List.of(outcome.out(), outcome.err())).containsExactly("hello\n", "");
    }

    @Test
    void ibmsClientWritesNoLog() throws Exception {
        ClientJars.install(home, ClientJars.IBM);
        try (HangingUp listener = new HangingUp(new ServerSocket())) {
            Outcome outcome = inEmptyFolder(
                            Cli.in(home).on("ibmmq://127.0.0.1:" + listener.port() + "/QM1?channel=APP"),
                            "mqsh send Q x")
                    .assertFailed(5);
            assertThat(outcome.out()).isEmpty();
        }
    }

    @Test
    void anAmqpCommandLoadsNoClassOfTheirs() throws Exception {
        Cli.in(home)
                .with("MQSH_JAVA_OPTS", "-Xlog:class+load:file=loaded")
                .bash("mqsh -u mem: send q x --create")
                .assertOk();
        assertThat(Files.readAllLines(home.resolve("loaded")))
                .anyMatch(line -> line.contains("mqsh.cli.driver.amqp.client."))
                .noneMatch(line -> line.matches(
                        ".* (org\\.apache\\.(activemq|ignite)|jakarta\\.jms|mqsh\\.cli\\.driver\\.(jms|ignite))\\..*"));
    }
}
