package mqsh.cli.command.message.read;

import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Words;

/**
 * A queue's depth, taken before a command reads it. Afterwards the command's own messages would count as
 * unacknowledged.
 *
 * @param depth empty if the broker cannot count
 */
public record DepthBeforeReading(Optional<QueueAdmin.Depth> depth) {
    public static DepthBeforeReading of(Broker broker, Destination queue, DriverOptions options) {
        // With these, the command does not read the messages that the depth counts.
        if (options.has(DriverOption.SCHEDULED) || options.has(DriverOption.OFFSET)) {
            return new DepthBeforeReading(Optional.empty());
        }
        try {
            return new DepthBeforeReading(broker.capability(QueueAdmin.class)
                    .filter(admin -> queue.holdsMessages())
                    .map(admin -> admin.depth(queue.name())));
        } catch (NotFoundException missing) {
            throw missing;
        } catch (Failure cannotCount) {
            // Counting may need a management API that reading does not. Reading reports an unreachable broker.
            return new DepthBeforeReading(Optional.empty());
        }
    }

    /** The number of ready messages, or 0 if it is not known. */
    public long ready() {
        return depth.map(QueueAdmin.Depth::ready).orElse(0L);
    }

    /**
     * Warns of the messages that a command on the whole queue cannot reach, because consumers or the broker hold them.
     */
    public void warnOfHeld(Notices notices) {
        long held = depth.map(before -> before.unacknowledged().orElse(0)).orElse(0L);
        if (held > 0) {
            notices.warn("the result lacks " + Words.messages(held) + " that consumers hold unacknowledged");
        }
        long parked = depth.map(QueueAdmin.Depth::parked).orElse(0L);
        if (parked > 0) {
            notices.warn("the result lacks " + Words.messages(parked)
                    + " that the broker keeps back for a delayed retry or as dead letters");
        }
    }
}
