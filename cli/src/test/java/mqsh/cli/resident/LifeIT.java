package mqsh.cli.resident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.testing.ResidentRig.polling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.ResidentRig;
import org.junit.jupiter.api.Test;

/** When the resident process starts and ends, what it holds, and who can use it. */
class LifeIT extends OnResident {
    private Path address() throws IOException {
        return rig.folder().orElseThrow().address();
    }

    private void awaitEnd() {
        polling().until(() -> !Files.exists(Path.of("/proc/" + process.pid() + "/cwd")));
    }

    @Test
    void itStartsOnTheSecondCommandAndKeepsNothingOfTheCallers() throws Exception {
        rig.close();
        rig.offering(mqsh)
                .bash("mqsh send q 1; MQSH_RESIDENT=off mqsh send q 2; mqsh dump q")
                .assertOk();
        assertThat(address().resolveSibling("starting")).doesNotExist();
        assertThat(rig.process()).isEmpty();

        // The substitution would wait for whoever held one of these.
        rig.offering(mqsh).bash("out=$(SECRET=s3cret mqsh send q 3 2>&1 5>&1)").assertOk();

        polling().until(() -> rig.process().isPresent());
        resident.bash("echo 4 | mqsh send q 2>&1 | cat").assertOk();
        Outcome held = mqsh.with("PID", Long.toString(rig.ensureRunning().pid()))
                .bash("readlink /proc/$PID/cwd /proc/$PID/fd/*; cat /proc/$PID/environ /proc/$PID/cmdline");
        assertThat(held.out()).contains("/dev/null").doesNotContain(home.toString(), "pipe:", "s3cret", "MQSH_URL");
    }

    @Test
    void localStatusShowsItAndLocalStopEndsIt() throws Exception {
        Outcome status = rig.offering(mqsh).bash("mqsh local status -o json").assertOk();
        assertThat(status.json().path("resident_pid").asLong()).isEqualTo(process.pid());

        Outcome after = rig.offering(mqsh).bash("mqsh local stop && mqsh local status -o json");

        assertThat(after.assertOk().json().has("resident_pid")).isFalse();
        awaitEnd();
    }

    @Test
    void itServesTheLocalBrokerOnceThatRuns() throws Exception {
        try {
            rig.offering(mqsh).bash("mqsh -u local queue create mine").assertOk();
            assertThat(resident.bash("mqsh -u local send mine x && mqsh -u local receive mine")
                            .assertOk()
                            .lines())
                    .containsExactly("x");
        } finally {
            mqsh.ok("local", "stop");
        }
    }

    @Test
    void itEndsWhenIdle() throws Exception {
        rig.close();
        process = rig.ensureRunning(List.of("MQSH_RESIDENT_IDLE=4s"));

        awaitEnd();
        assertThat(address()).doesNotExist();
    }

    @Test
    void itGivesWayWhenJavaChanges() throws Exception {
        Files.setLastModifiedTime(rig.java(), FileTime.fromMillis(1_000));

        assertThat(resident.bash("mqsh send q x").status()).isEqualTo(ResidentRig.DECLINED);
        awaitEnd();
        assertThat(rig.ensureRunning()).isNotEqualTo(process);
    }

    @Test
    void itEndsWhenItsAddressIsDeleted() throws Exception {
        Files.delete(address());
        awaitEnd();
    }

    @Test
    void withoutTheKeyFromItsPrivateFolderItSaysNothing() throws Exception {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(address())))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(address().getParent())))
                .isEqualTo("rwx------");
        int port = Integer.parseInt(Files.readString(address()).split(" ", -1)[1]);

        for (String greeting :
                List.of("guess " + ProcessHandle.current().pid() + " 0 \ngo\n", "\n", "GET / HTTP/1.1\n")) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write(greeting.getBytes(UTF_8));
                assertThat(socket.getInputStream().readAllBytes()).isEmpty();
            }
        }
        resident.bash("mqsh send q x").assertOk();
    }

    @Test
    void thePortOfOneThatDiedIsNotDialled() throws Exception {
        process.destroyForcibly();
        awaitEnd();
        try (ServerSocket successor = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    address(), ProcessHandle.current().pid() + " " + successor.getLocalPort() + " key proof\n");

            assertThat(resident.bash("mqsh send q x").status()).isEqualTo(ResidentRig.DECLINED);

            successor.setSoTimeout(1);
            assertThatThrownBy(successor::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aListenerWithoutTheProofIsToldNothingAndNotBelieved() throws Exception {
        Path folder = address().getParent();
        rig.close();
        Process standIn = new ProcessBuilder("cat").directory(folder.toFile()).start();
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(address(), standIn.pid() + " " + listener.getLocalPort() + " key proof\n");
            Process send = resident.process("send", "q", "s3cret").start();
            try (Socket socket = listener.accept()) {
                socket.getOutputStream().write("guess 8\n".getBytes(UTF_8));

                assertThat(socket.getInputStream().readAllBytes())
                        .asString(UTF_8)
                        .isEqualTo("key " + send.pid() + " 3 \n");
            }
            assertThat(send.waitFor()).isEqualTo(ResidentRig.DECLINED);
        } finally {
            standIn.destroy();
            standIn.waitFor();
        }
    }

    @Test
    void manyCommandsLeaveNoDescriptorAndLittleMemory() throws Exception {
        Outcome outcome = resident.with("PID", Long.toString(process.pid())).bash("""
                set -e
                for i in {1..150}; do
                    echo $i | mqsh -q send q
                    mqsh receive q >/dev/null
                done
                mqsh vhost list >/dev/null
                ls /proc/$PID/fd | wc -l
                ls /proc/$PID/task | wc -l
                awk '/VmRSS/ { print int($2 / 1000) }' /proc/$PID/status
                """);

        List<Integer> figures =
                outcome.assertOk().lines().stream().map(Integer::valueOf).toList();
        assertThat(figures.get(0)).as("descriptors").isLessThan(100);
        assertThat(figures.get(1)).as("threads").isLessThan(50);
        assertThat(figures.get(2)).as("megabytes").isLessThan(120);
    }
}
