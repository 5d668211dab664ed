package mqsh.cli.driver.mqtt;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.format.MessageJson;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import mqsh.cli.support.RescueFile;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Saves to a file the QoS 0 messages that a session delivered and no command took, because the broker no longer has
 * them.
 */
final class Qos0Rescue {
    private static final long FILE_BYTES = 32 << 20;
    private static final Duration BACKLOG_TIME = Duration.ofSeconds(5);
    private static final Duration INTERVAL = Duration.ofMillis(200);

    /** About a hundred small messages in one interval. */
    private static final long TRICKLE_BYTES = 50_000;

    private final Environment environment;
    private final Consumer<String> notices;
    private final List<byte[]> lines = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private long bytes;
    private long saved;
    private long lost;
    private @Nullable IOException obstacle;

    Qos0Rescue(Environment environment, Consumer<String> notices) {
        this.environment = environment;
        this.notices = notices;
    }

    synchronized void add(Message message) {
        byte[] line = MessageJson.write(Delivery.of(message, 0));
        lines.add(line);
        bytes += line.length;
        if (bytes > FILE_BYTES) {
            save();
        }
    }

    /**
     * A broker sends a backlog at QoS 0 without flow control, and drops what it has dequeued but not yet written when the
     * client disconnects. So the backlog is read to its end first. A trickle of new messages is not waited for.
     */
    void readBacklog(Runnable roundTrip, LongSupplier arrivedBytes) {
        Deadline deadline = Deadline.after(BACKLOG_TIME);
        try {
            roundTrip.run();
            for (boolean flowing = arrivedBytes.getAsLong() > 0; flowing; ) {
                if (deadline.passed()) {
                    notices.accept(
                            "messages at QoS 0 were still coming when mqsh disconnected, and the broker may have dropped some that were on their way");
                    return;
                }
                long before = arrivedBytes.getAsLong();
                new Cancellation().sleep(INTERVAL);
                roundTrip.run();
                flowing = arrivedBytes.getAsLong() - before > TRICKLE_BYTES;
            }
        } catch (Failure ended) {
            // The connection has ended, so nothing more can be read or saved.
        }
    }

    /** Saves the rest and names the files, once the connection has ended. Fails if any message could not be saved. */
    synchronized void finish() {
        save();
        if (saved > 0) {
            notices.accept(alsoSent(saved) + "; they are saved in " + String.join(" ", files));
            saved = 0;
        }
        IOException why = obstacle;
        obstacle = null;
        if (why != null) {
            throw new UnexpectedException(alsoSent(lost) + ", and they cannot be saved: " + Causes.reason(why), why);
        }
    }

    private void save() {
        if (lines.isEmpty()) {
            return;
        }
        try {
            files.add(RescueFile.save(lines, environment));
            saved += lines.size();
        } catch (IOException e) {
            obstacle = e;
            lost += lines.size();
        }
        lines.clear();
        bytes = 0;
    }

    private static String alsoSent(long count) {
        return "the broker also sent " + Words.messages(count) + " at QoS 0, which it does not keep";
    }
}
