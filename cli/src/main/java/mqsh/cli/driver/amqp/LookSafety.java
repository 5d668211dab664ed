package mqsh.cli.driver.amqp;

import mqsh.cli.driver.Destination;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.support.Failure;
import mqsh.model.QueueSettings;
import org.jspecify.annotations.Nullable;

/**
 * The one check of whether messages can be read from a queue and put back unharmed. Every look passes through it:
 * {@code peek}, {@code dump}, {@code copy}, {@code dead-letters}, and whatever filters.
 */
final class LookSafety {
    private static final String WAYS_OUT =
            "Take the messages with receive, dump --take or move, without a filter; or add --force";

    private LookSafety() {}

    /** @param facts null if the management API could not tell, for the reason in {@code obstacle} */
    static void check(Destination queue, Inspector.@Nullable QueueFacts facts, String obstacle) {
        if (facts == null) {
            throw Failure.refused("looking at a quorum queue can destroy messages, and mqsh cannot tell what kind "
                            + queue + " is: " + obstacle)
                    .and("If it is a classic queue, add --force");
        }
        if (!facts.definition().isQuorum()) {
            return;
        }
        long limit = facts.lowest(QueueSettings::deliveryLimit);
        if (limit != QueueSettings.UNLIMITED) {
            throw Failure.refused(queue + " is a quorum queue with a delivery limit of " + limit
                    + ": each look counts as a failed delivery, and past the limit the broker drops or dead-letters the message. "
                    + WAYS_OUT);
        }
        if (facts.dropsHead()) {
            throw Failure.refused(queue
                    + " is a quorum queue with a length limit: when messages are put back, the broker may drop newer ones. "
                    + WAYS_OUT);
        }
    }
}
