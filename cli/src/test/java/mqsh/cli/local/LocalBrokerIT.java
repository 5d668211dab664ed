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
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void itRunsWithTheUsersJavaOptions() throws Exception {
        mqsh().with("MQSH_JAVA_OPTS", " -Xmx40m\t-XX:+UseParallelGC")
                .bash("mqsh local url")
                .assertOk();

        assertThat(Files.readString(Path.of("/proc/" + status().path("pid") + "/cmdline")))
                .contains("\0-Xmx40m\0-XX:+UseParallelGC\0");
    }

    @Test
    void damagedFilesAreMendedWhileItRunsAndWhenItStarts() throws Exception {
        mqsh().ok("send", "q", "kept", "--create");
        Path state = home.resolve("local/state");
        String whole = Files.readString(state);
        List<String> damages = List.of(
                whole.replaceFirst("pid=\\d+", "pid=zz"),
                whole.replaceFirst("amqp=\\d+", "amqp=99999"),
                "\\u12\0\nport.=\nport.5",
                "");
        try (Cli.Running client =
                mqsh().start("subscribe", "topic://keeps-it-running").awaitListening()) {
            for (String damaged : damages) {
                Files.writeString(state, damaged);
                Files.write(home.resolve("local/password"), new byte[] {0, -1});
                assertThat(mqsh().ok("peek", "q").lines()).containsExactly("kept");
                assertThat(state).hasContent(whole);
            }
        }

        mqsh().ok("local", "stop");
        Files.writeString(state, "pid=zz\nport.amqp=-1\nport.http=x\n");
        Files.write(home.resolve("local/password"), new byte[0]);
        assertThat(mqsh().ok("receive", "q").lines()).containsExactly("kept");
    }

    @Test
    void stoppingSparesAProcessThatADamagedStateFileNames() throws Exception {
        mqsh().ok("local", "url");
        long pid = status().path("pid").asLong();
        Process bystander = new ProcessBuilder("cat").start();
        try {
            Path state = home.resolve("local/state");
            Files.writeString(state, Files.readString(state).replace("pid=" + pid, "pid=" + bystander.pid()));
            mqsh().ok("local", "stop");
            awaitEnd(pid);
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroy();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "local/data", "local/lock"})
    void itEndsWhenItsFilesAreRemovedEvenIfOthersTakeTheirPlace(String removed) throws Exception {
        mqsh().ok("local", "url");
        long pid = status().path("pid").asLong();

        mqsh().bash("mv " + removed + " gone && mkdir -p local/data && touch local/lock")
                .assertOk();
        awaitEnd(pid);
    }

    @Test
    void itEndsWhenItsFolderIsRemovedWhileItStarts() throws Exception {
        try (Cli.Running client = mqsh().start("local", "url")) {
            ProcessHandle broker = await().atMost(Cli.PATIENCE)
                    .pollInterval(Duration.ofMillis(1))
                    .until(
                            () -> ProcessHandle.current()
                                    .children()
                                    .filter(this::isTheBroker)
                                    .findAny(),
                            Optional::isPresent)
                    .orElseThrow();
            Files.move(home.resolve("local"), home.resolve("gone"));

            client.finish().assertFailed(5, "was removed");
            awaitEnd(broker.pid());
        }
    }

    private boolean isTheBroker(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
                    .contains(home.toString());
        } catch (IOException ended) {
            return false;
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
