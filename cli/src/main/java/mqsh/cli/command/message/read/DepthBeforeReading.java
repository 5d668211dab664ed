package mqsh.cli.command.message.read;

import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Words;

/**
 * What a queue held before a command read it. Later, the messages in the command's own hands would count as unacknowledged.
 *
 * @param depth empty where the broker cannot count
 */
public record DepthBeforeReading(Optional<QueueAdmin.Depth> depth) {
    public static DepthBeforeReading of(Broker broker, Destination queue, DriverOptions options) {
        if (options.has(DriverOption.SCHEDULED)) {
            return new DepthBeforeReading(Optional.empty());
        }
        try {
            return new DepthBeforeReading(broker.capability(QueueAdmin.class)
                    .filter(admin -> queue.holdsMessages())
                    .map(admin -> admin.depth(queue.name())));
        } catch (Failure failure) {
            // Reading will report a missing queue or broker. Counting may need an API that reading does not.
            if (failure instanceof NotFoundException) {
                throw failure;
            }
            return new DepthBeforeReading(Optional.empty());
        }
    }

    /** 0 where it is not known. */
    public long ready() {
        return depth.map(QueueAdmin.Depth::ready).orElse(0L);
    }

    /** For a command that handles a whole queue, and cannot reach these. */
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
