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
 * Counts failed deliveries for a server that says only that there were some. Each run writes down the redelivered messages
 * that it holds, and removes its file when it ends in good order. So the files that remain are of runs that were killed or
 * cut off.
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

    /** Returns how many runs were lost while they held this message. */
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
            // A home that cannot be written must not keep a message from being read.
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
            // Its run has just ended in good order.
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
