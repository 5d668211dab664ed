package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import mqsh.cli.driver.Destination;
import org.jspecify.annotations.Nullable;

/**
 * Counts failed deliveries for a server that only flags a message as redelivered. Each run writes the redelivered
 * messages that it holds to a file, and deletes the file when it ends normally. So each file that remains is from a run
 * that was killed or lost its connection.
 */
final class RedeliveryLog {
    private static final Duration KEPT = Duration.ofDays(30);

    private final StompBroker broker;
    private final Destination queue;
    private final Map<String, Integer> earlier = new HashMap<>();
    private @Nullable Path file;
    private @Nullable OutputStream out;

    RedeliveryLog(StompBroker broker, Destination queue) {
        this.broker = broker;
        this.queue = queue;
    }

    /** Records that this run holds the message, and returns how many earlier runs died while they held it. */
    int add(String messageId) {
        String line = messageId.replaceAll("\\R", " ");
        try {
            if (file == null) {
                open();
            }
            if (out != null) {
                out.write((line + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            // A state folder that cannot be written must not prevent reading.
        }
        return earlier.getOrDefault(line, 0);
    }

    private void open() throws IOException {
        Path folder = broker.endpoint.environment().stateDirectory().resolve("redelivered");
        String prefix = UUID.nameUUIDFromBytes(queue.name().getBytes(UTF_8)) + ".";
        file = folder.resolve(prefix + UUID.randomUUID());
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(Files.createDirectories(folder))) {
            for (Path log : logs) {
                read(log, prefix);
            }
        }
        out = Files.newOutputStream(file);
    }

    private void read(Path log, String prefix) throws IOException {
        try {
            if (Files.getLastModifiedTime(log)
                    .toInstant()
                    .isBefore(Instant.now().minus(KEPT))) {
                Files.delete(log);
            } else if (log.getFileName().toString().startsWith(prefix)) {
                new String(Files.readAllBytes(log), UTF_8).lines().forEach(id -> earlier.merge(id, 1, Integer::sum));
            }
        } catch (NoSuchFileException e) {
            // The run that wrote this file has just ended normally.
        }
    }

    void close(boolean orderly) {
        try {
            if (out != null) {
                out.close();
            }
            if (file != null && orderly) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            // A file that stays only makes mqsh more careful.
        }
    }
}
