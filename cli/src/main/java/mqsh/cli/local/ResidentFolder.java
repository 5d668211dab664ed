package mqsh.cli.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.PrivateFiles;
import mqsh.cli.support.Version;

/**
 * Finds, starts and stops the resident process. Only its owner can enter its folder, which is also its working
 * directory: that tells it from a process that has since been given its id.
 *
 * <pre>
 * address    its process id and port, the key that a launcher shows, and the proof that it answers with
 * lock       held by the process that takes commands
 * used       has the time of the latest command that it could have run
 * starting   has the time of a start that has not succeeded yet
 * </pre>
 */
public record ResidentFolder(Path path) {
    /** Set in the resident process itself. */
    public static final String IS_RESIDENT = "mqsh.resident.serve";

    /** The launcher's path to Java, which may be a link that an upgrade turns elsewhere. */
    public static final String JAVA = "mqsh.java";

    /** The build that started the process. If the jar differs by then, it may have changed while being loaded. */
    public static final String BUILD = "mqsh.resident.build";

    /** What the JVM and the C library read once for a whole process. The resident process is given no others. */
    public static final List<String> PROCESS_VARIABLES = List.of(
            "TZ", "LANGUAGE", "LOCPATH", "LD_PRELOAD", "LD_LIBRARY_PATH", "HOSTALIASES", "LOCALDOMAIN", "RES_OPTIONS");

    public static final String IDLE_VARIABLE = "MQSH_RESIDENT_IDLE";

    private static final String FOLDER = "mqsh.resident";
    private static final Duration SOON = Duration.ofMinutes(1);
    private static final Duration ENDING = Duration.ofSeconds(5);

    /** Empty if the launcher does not support a resident process here. */
    public static Optional<ResidentFolder> ofLauncher() {
        String folder = System.getProperty(FOLDER, "");
        return folder.isEmpty() ? Optional.empty() : Optional.of(new ResidentFolder(Path.of(folder)));
    }

    public Path address() {
        return path.resolve("address");
    }

    public Path lock() {
        return path.resolve("lock");
    }

    public void announce(int port, String key, String proof) throws IOException {
        PrivateFiles.replace(address(), ProcessHandle.current().pid() + " " + port + " " + key + " " + proof + "\n");
        Files.deleteIfExists(path.resolve("starting"));
    }

    public Optional<ProcessHandle> running() {
        try {
            long pid = Long.parseLong(Files.readString(address(), ISO_8859_1).split(" ", 2)[0]);
            return worksHere(pid) ? ProcessHandle.of(pid) : Optional.empty();
        } catch (IOException | NumberFormatException noneOrDamaged) {
            return Optional.empty();
        }
    }

    /** Asks the process to stop. It finishes its running commands first, and this waits only briefly for those. */
    public void stop() {
        running().ifPresent(process -> {
            process.destroy();
            for (Deadline deadline = Deadline.after(ENDING); worksHere(process.pid()) && !deadline.passed(); ) {
                LocalFolder.pause();
            }
        });
        path.resolve("used").toFile().delete();
    }

    /** Records a command that the resident process could have run. A second one within a minute starts that process. */
    public void noteMissed() {
        try {
            Files.createDirectories(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            if (isPrivate() && renew("used") && running().isEmpty() && !isRecent(path.resolve("starting"))) {
                renew("starting");
                start();
            }
        } catch (IOException | UnsupportedOperationException ignored) {
            // Commands go on running in JVMs of their own.
        }
    }

    private boolean isPrivate() throws IOException {
        return Files.getPosixFilePermissions(path, LinkOption.NOFOLLOW_LINKS)
                        .equals(PosixFilePermissions.fromString("rwx------"))
                && Files.getAttribute(path, "unix:uid").equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    }

    /** Gives a file the present time, and returns whether its time was recent. */
    private boolean renew(String name) throws IOException {
        boolean recent = isRecent(path.resolve(name));
        Files.write(path.resolve(name), new byte[1]);
        return recent;
    }

    private static boolean isRecent(Path file) throws IOException {
        try {
            return Math.abs(System.currentTimeMillis()
                            - Files.getLastModifiedTime(file).toMillis())
                    < SOON.toMillis();
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private boolean worksHere(long pid) {
        try {
            return Files.isSameFile(Path.of("/proc/" + pid + "/cwd"), path);
        } catch (IOException e) {
            return false;
        }
    }

    private void start() throws IOException {
        List<String> command = DetachedJava.command();
        command.addAll(List.of(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xms16m",
                "-Xmn8m",
                "-D" + IS_RESIDENT + "=true",
                "-D" + BUILD + "=" + Version.build(),
                "-D" + FOLDER + "=" + path,
                "-D" + JAVA + "=" + Path.of(System.getProperty(JAVA, "")).toAbsolutePath(),
                "-Dmqsh.memory=" + System.getProperty("mqsh.memory", ""),
                "-Dmqsh.locale=",
                "-jar",
                Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(path.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        Set<String> names = builder.environment().keySet();
        names.removeIf(name -> !PROCESS_VARIABLES.contains(name) && !name.equals(IDLE_VARIABLE));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().put("MALLOC_ARENA_MAX", "2");
        builder.start();
    }
}
