package mqsh.cli.driver.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * A file lock that keeps one mqsh command from taking over the session of another. The broker would allow that, and
 * cannot be asked whether a session is in use.
 */
final class SessionLock {
    static final SessionLock NONE = new SessionLock(null);

    /** Closing any channel on a file lifts this process's lock on it, so none is opened twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final @Nullable Path file;
    private @Nullable FileChannel channel;

    private SessionLock(@Nullable Path file) {
        this.file = file;
    }

    static SessionLock take(String broker, String clientId, Environment environment) {
        Path folder = environment.stateDirectory().resolve("mqtt-sessions");
        Path file = folder.resolve(UUID.nameUUIDFromBytes((broker + " " + clientId).getBytes(UTF_8))
                .toString());
        SessionLock lock = new SessionLock(file);
        if (!HELD.add(file) || !lock.tryLock(folder, file)) {
            throw new RefusedException("another mqsh command is reading the session '" + clientId
                    + "', and would be disconnected. Wait for it to end, choose another name, or add --force");
        }
        return lock;
    }

    private boolean tryLock(Path folder, Path lockFile) {
        try {
            Files.createDirectories(folder);
            channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                release();
                return false;
            }
        } catch (IOException e) {
            // A state folder that cannot be written must not prevent reading.
        }
        return true;
    }

    void release() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // The lock ends with the process at the latest.
        }
        if (file != null) {
            HELD.remove(file);
        }
    }
}
