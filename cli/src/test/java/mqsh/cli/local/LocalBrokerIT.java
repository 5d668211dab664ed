package mqsh.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The background broker and the launcher, as real processes. */
class LocalBrokerIT {
    @TempDir
    Path home;

    private Cli mqsh() {
        return Cli.in(home);
    }

    private JsonNode status() {
        return mqsh().ok("local", "status", "-o", "json").json();
    }

    private static void awaitEnd(long pid) {
        await().atMost(Cli.PATIENCE)
                .until(() -> !ProcessHandle.of(pid).map(ProcessHandle::isAlive).orElse(false));
    }

    @AfterEach
    void stop() {
        mqsh().ok("local", "stop");
    }

    @Test
    void racingFirstCommandsShareOneBrokerThatHoldsNoPipeOpen() throws Exception {
        Outcome outcome = mqsh().bash("""
                set -e
                for i in 1 2 3; do (x=$(mqsh send q $i --create 2>&1 3>&1)) & done
                wait
                x=$(mqsh receive q --count 3)
                sort <<<"$x"
                """).assertOk();

        assertThat(outcome.lines()).containsExactly("1", "2", "3");
        assertThat(Files.getPosixFilePermissions(home.resolve("local/password")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        long pid = status().path("pid").asLong();
        assertThat(Files.readString(Path.of("/proc/" + pid + "/stat")).split(" ", -1)[5])
                .as("its session")
                .isEqualTo(String.valueOf(pid));
    }

    @Test
    void itKeepsItsPortsAndEvenTransientMessagesAcrossRestarts() {
        assertThat(status().path("running").asBoolean()).isFalse();
        mqsh().with("MQSH_LOCAL_IDLE", "3s").ok("send", "q", "kept", "--transient", "--create");
        String url = mqsh().ok("local", "url").out().strip();
        assertThat(status().toString()).doesNotContain(URI.create(url).getUserInfo());

        await().atMost(Cli.PATIENCE).until(() -> !status().path("running").asBoolean());

        assertThat(mqsh().ok("receive", "q").lines()).containsExactly("kept");
        assertThat(mqsh().ok("local", "url").out().strip()).isEqualTo(url);
    }

    @Test
    void afterKillNineItStartsAgainOnAnotherPortIfItMust() throws IOException {
        mqsh().ok("send", "q", "durable", "--create");
        JsonNode before = status();
        ProcessHandle.of(before.path("pid").asLong()).orElseThrow().destroyForcibly();
        awaitEnd(before.path("pid").asLong());

        try (ServerSocket squatter = new ServerSocket(
                URI.create(before.path("amqp").asText()).getPort(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(mqsh().ok("receive", "q").lines()).containsExactly("durable");
        }
    }

    @Test
    void anotherBuildReplacesItOnlyWhenNoClientIsConnected() throws Exception {
        mqsh().ok("send", "q", "first", "--create");
        long first = status().path("pid").asLong();
        try (Cli.Running client = mqsh().start("receive", "q", "--count", "2", "--timeout", "forever")
                .awaitOut("first")) {
            // The packaged jar is another build than the classes under test.
            mqsh().bash("mqsh send q second").assertOk();

            assertThat(client.finish().assertOk().lines()).containsExactly("first", "second");
            assertThat(status().path("pid").asLong()).isEqualTo(first);
        }
        await().atMost(Cli.PATIENCE)
                .until(() -> mqsh().bash("mqsh send topic://news again").status() == 0
                        && status().path("pid").asLong() != first);
    }
}
