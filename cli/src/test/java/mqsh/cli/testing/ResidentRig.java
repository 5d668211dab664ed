package mqsh.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.local.ResidentFolder;
import org.awaitility.core.ConditionFactory;

/**
 * A resident process in a cache of its own. Its launchers get a {@code java} that tells when one has declined: with
 * {@code NO_JVM} set it exits with {@link #DECLINED} where it would have started.
 */
public final class ResidentRig implements AutoCloseable {
    public static final int DECLINED = 99;

    private final Path root = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "resident");
    private final Path java = root.resolve("bin/java");

    public ResidentRig() throws Exception {
        Files.createDirectories(java.getParent());
        Files.writeString(java, """
                #!/bin/sh
                [ -z "$NO_JVM" ] || exit %d
                exec '%s/bin/java' "$@"
                """.formatted(DECLINED, System.getProperty("java.home")));
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Files.setLastModifiedTime(java, FileTime.fromMillis(0));
        // The archive that the other tests have made fits the same Java under this name too.
        Outcome archive = Cli.in(root)
                .with("JAVA_HOME", System.getProperty("java.home"))
                .bash("MQSH_JAVA_OPTS=-XshowSettings:properties mqsh --version 2>&1 | sed -n 's/.*mqsh.archive = //p'");
        String key = (Cli.launcher().toRealPath().getParent().getParent() + "" + java).replaceAll("[^A-Za-z0-9]", "_");
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("mqsh"))
                        .resolve(key.substring(Math.max(0, key.length() - 180)) + ".jsa"),
                Path.of(archive.out().strip()));
    }

    public static ConditionFactory polling() {
        return await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    public Path java() {
        return java;
    }

    /** Its launcher uses the resident process if it can, and else a JVM of its own. */
    public Cli offering(Cli cli) {
        return cli.with("MQSH_RESIDENT", "")
                .with("JAVA_HOME", root.toString())
                .with("XDG_CACHE_HOME", root.toString())
                .with("LC_ALL", "C.UTF-8");
    }

    /** Its launcher starts no JVM. */
    public Cli insisting(Cli cli) {
        return offering(cli).with("NO_JVM", "1");
    }

    public Optional<ResidentFolder> folder() throws IOException {
        try (Stream<Path> entries = Files.list(root.resolve("mqsh"))) {
            return entries.filter(Files::isDirectory).findAny().map(ResidentFolder::new);
        }
    }

    public Optional<ProcessHandle> process() throws IOException {
        return folder().flatMap(ResidentFolder::running);
    }

    /** Starts it if need be, as a user does: with two commands. */
    public ProcessHandle ensureRunning(List<String> variables) throws Exception {
        if (process().isEmpty()) {
            String command = String.join(" ", variables) + " mqsh completion bash --names context; ";
            offering(Cli.in(root)).bash(command + command).assertOk();
            polling().until(() -> process().isPresent());
        }
        // On a busy machine the launcher may not wait for a process that has yet to load its classes.
        polling()
                .untilAsserted(() -> assertThat(insisting(Cli.in(root))
                                .bash("mqsh context list")
                                .status())
                        .isZero());
        return process().orElseThrow();
    }

    public ProcessHandle ensureRunning() throws Exception {
        return ensureRunning(List.of());
    }

    /** Also one that is still starting. */
    @Override
    public void close() throws IOException {
        Optional<ResidentFolder> folder = folder();
        if (folder.isPresent()) {
            polling().until(() -> !Files.exists(folder.get().path().resolve("starting")));
            folder.get().stop();
        }
    }
}
