package mqsh.cli.driver.ignite;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import mqsh.cli.error.Causes;
import org.apache.ignite.IgniteLogger;
import org.apache.ignite.logger.NullLogger;
import org.jspecify.annotations.Nullable;

/**
 * Ignite's logger for mqsh's node. It prints nothing, and reports only dropped messages, which Ignite tells of nowhere
 * else.
 */
final class DroppedMessageLog extends NullLogger {
    private final List<Consumer<String>> readers = new CopyOnWriteArrayList<>();

    void add(Consumer<String> reader) {
        readers.add(reader);
    }

    void remove(Consumer<String> reader) {
        readers.remove(reader);
    }

    @Override
    public IgniteLogger getLogger(Object category) {
        return this;
    }

    @Override
    public void error(String line, @Nullable Throwable cause) {
        if (line.startsWith("Failed to unmarshal user message") && cause != null) {
            missed(Causes.reason(cause));
        }
    }

    void missed(String className) {
        readers.forEach(reader -> reader.accept("missed a message of a Java class that no --jar brings: " + className));
    }

    @Override
    public void error(String line) {}

    /** Ignite logs this before it reads the topic, so the message may have been for another topic. */
    @Override
    public void warning(String line, @Nullable Throwable cause) {
        if (line.startsWith("Failed to resolve sender node")) {
            readers.forEach(reader -> reader.accept("may have missed a message: its sender left before it was read"));
        }
    }

    @Override
    public void warning(String line) {
        warning(line, null);
    }
}
