package mqsh.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.PrivateFiles;
import org.jspecify.annotations.Nullable;

/**
 * The files of the local broker, in a folder that only its owner can enter.
 *
 * <pre>
 * password   of the user mqsh, made once
 * state      pid, build, and port.SCHEME of the latest start; a running broker writes it again if it is damaged
 * lock       its byte positions are locked as {@link Lock} says, and its time is that of the latest client
 * retire     a client of another build asks the broker to end if it has no connections
 * stop       a client asks the broker to end
 * log        the broker's standard error
 * data/      the journal
 * </pre>
 */
public record LocalFolder(Path path) {
    static final String USER = "mqsh";
    private static final String PORT = "port.";

    /** The system drops a lock with its process, so unlike a process id it is never stale. */
    enum Lock {
        /** Held by the broker's process all its life. */
        ALIVE(0),
        /** Held by it while it is listening on the ports in the state file. */
        READY(1),
        /** Held by a client while it finds or starts the broker. */
        STARTING(2);

        final int position;

        Lock(int position) {
            this.position = position;
        }

        /** Null if another process holds it. */
        @Nullable
        FileLock tryOn(FileChannel file) throws IOException {
            return file.tryLock(position, 1, false);
        }

        boolean isHeld(FileChannel file) throws IOException {
            try (FileLock probe = tryOn(file)) {
                return probe == null;
            }
        }

        /** Takes the lock, retrying since {@link #isHeld} in a client holds it briefly. Null if it stays held. */
        @Nullable
        FileLock acquire(FileChannel file, Duration timeout) throws IOException {
            Deadline deadline = Deadline.after(timeout);
            FileLock lock = tryOn(file);
            while (lock == null && !deadline.passed()) {
                pause();
                lock = tryOn(file);
            }
            return lock;
        }
    }

    /** What a broker wrote when it had started. */
    public record State(long pid, String build, Map<String, Integer> ports) {
        boolean isWhole() {
            return pid > 0 && !build.isEmpty() && ports.keySet().containsAll(List.of("amqp", "http", "stomp"));
        }
    }

    /** A file's identity, to detect that it was deleted or replaced by another of the same name. */
    record Identity(Path file, @Nullable Object key) {
        static Identity of(Path file) throws IOException {
            return new Identity(
                    file, Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        }

        boolean isGone() {
            try {
                return !Objects.equals(key, of(file).key);
            } catch (IOException e) {
                return true;
            }
        }
    }

    public Path data() {
        return path.resolve("data");
    }

    public Path log() {
        return path.resolve("log");
    }

    Path lock() {
        return path.resolve("lock");
    }

    Path retirement() {
        return path.resolve("retire");
    }

    Path stopRequest() {
        return path.resolve("stop");
    }

    static void pause() {
        LockSupport.parkNanos(5_000_000);
    }

    FileChannel openLock() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path);
            restrict();
        }
        return FileChannel.open(lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /** Empty if its file is missing or damaged. */
    String password() throws IOException {
        String password = read("password").strip();
        return password.matches("[^\\p{Cntrl}\\uFFFD]+") ? password : "";
    }

    /** Writes this password unless the file already has one. */
    void ensurePassword(String otherwise) throws IOException {
        if (password().isEmpty()) {
            PrivateFiles.replace(path.resolve("password"), otherwise + "\n");
        }
    }

    /** Reads the state file, ignoring damaged lines. Before the first start it has no ports. */
    State state() throws IOException {
        long pid = 0;
        String build = "";
        Map<String, Integer> ports = new TreeMap<>();
        for (String line : read("state").lines().toList()) {
            String value = line.substring(line.indexOf('=') + 1);
            if (line.startsWith("pid=")) {
                pid = number(value, Integer.MAX_VALUE);
            } else if (line.startsWith("build=")) {
                build = value;
            } else if (line.startsWith(PORT) && line.contains("=") && number(value, 65_535) > 0) {
                ports.put(line.substring(PORT.length(), line.indexOf('=')), number(value, 65_535));
            }
        }
        return new State(pid, build, ports);
    }

    void save(State state) throws IOException {
        StringBuilder text = new StringBuilder("pid=" + state.pid() + "\nbuild=" + state.build() + "\n");
        state.ports().forEach((scheme, port) -> text.append(PORT + scheme + "=" + port + "\n"));
        PrivateFiles.replace(path.resolve("state"), text.toString());
    }

    void restrict() throws IOException {
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private String read(String name) throws IOException {
        try {
            return new String(Files.readAllBytes(path.resolve(name)), UTF_8);
        } catch (NoSuchFileException e) {
            return "";
        }
    }

    /** Zero unless it is from 1 to {@code most}. */
    private static int number(String text, int most) {
        try {
            int number = Integer.parseInt(text);
            return number > 0 && number <= most ? number : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    Failure removed() {
        return new UnreachableException("the local broker's folder " + path + " was removed while it started");
    }

    Failure unusable(IOException cause) {
        return new UnreachableException(
                "cannot use the local broker's folder " + path + ": " + Causes.reason(cause)
                        + ". Set MQSH_HOME to a folder you can write to, or use -u mem:",
                cause);
    }
}
