package mqsh.cli.local;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.PrivateFiles;
import org.jspecify.annotations.Nullable;

/**
 * The files of the local broker, in a folder that only its owner can enter.
 *
 * <pre>
 * password   of the user mqsh, made once
 * state      pid, build, and port.SCHEME of the latest start
 * lock       its byte positions are locked as {@link Lock} says, and its time is that of the latest client
 * retire     a client of another build asks the broker to end if it has no connections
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

        /** Waits out the moment for which a client's {@link #isHeld} takes it. Null if it stays held. */
        @Nullable
        FileLock acquire(FileChannel file, Duration patience) throws IOException {
            Deadline deadline = Deadline.after(patience);
            FileLock lock = tryOn(file);
            while (lock == null && !deadline.passed()) {
                pause();
                lock = tryOn(file);
            }
            return lock;
        }
    }

    /** What a broker wrote when it had started. */
    public record State(long pid, String build, Map<String, Integer> ports) {}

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

    static void pause() {
        LockSupport.parkNanos(5_000_000);
    }

    FileChannel openLock() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path);
            restrict(path, "rwx------");
        }
        return FileChannel.open(lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    String password() throws IOException {
        return Files.readString(path.resolve("password")).strip();
    }

    void ensurePassword() throws IOException {
        if (!Files.exists(path.resolve("password"))) {
            PrivateFiles.replace(path.resolve("password"), UUID.randomUUID() + "\n");
        }
    }

    /** With no ports before the first start. */
    State state() throws IOException {
        Properties saved = new Properties();
        if (Files.exists(path.resolve("state"))) {
            try (InputStream in = Files.newInputStream(path.resolve("state"))) {
                saved.load(in);
            }
        }
        Map<String, Integer> ports = new TreeMap<>();
        for (String name : saved.stringPropertyNames()) {
            if (name.startsWith(PORT)) {
                ports.put(name.substring(PORT.length()), Integer.valueOf(saved.getProperty(name)));
            }
        }
        return new State(Long.parseLong(saved.getProperty("pid", "0")), saved.getProperty("build", ""), ports);
    }

    void save(State state) throws IOException {
        StringBuilder text = new StringBuilder("pid=" + state.pid() + "\nbuild=" + state.build() + "\n");
        state.ports().forEach((scheme, port) -> text.append(PORT + scheme + "=" + port + "\n"));
        PrivateFiles.replace(path.resolve("state"), text.toString());
    }

    private static void restrict(Path file, String permissions) throws IOException {
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
        }
    }

    Failure unusable(IOException cause) {
        return new Failure(
                ExitCode.UNREACHABLE,
                "cannot use the local broker's folder " + path + ": " + Failure.reason(cause)
                        + ". Set MQSH_HOME to a folder you can write to, or use -u mem:",
                cause);
    }
}
