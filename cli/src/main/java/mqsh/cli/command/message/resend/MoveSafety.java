package mqsh.cli.command.message.resend;

import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.RefusedException;
import mqsh.cli.framework.KnownQueues;
import mqsh.cli.pipeline.Sources;

/** Refuses a move that could lose messages or cannot remove them, before any is read. */
public final class MoveSafety {
    private MoveSafety() {}

    /** Only a confirmation makes it safe to remove the original. */
    public static void require(Broker from, Broker to, Destination destination, boolean force) {
        if (!from.can(Broker.Ability.ACKNOWLEDGE)) {
            throw from.cannot("keep a message until it has arrived elsewhere. Use dump --take, then replay");
        }
        if (!to.can(Broker.Ability.CONFIRM)) {
            throw to.cannot(
                    "confirm that it has a message, so a move could lose some. Use copy, or dump --take and replay");
        }
        if (!to.examinesDestinations() && !force) {
            throw new RefusedException("a broker also confirms messages that a full or filtering queue drops, and "
                    + to.name() + " tells nothing of " + destination
                    + ". If you know that it keeps them, add --force; or use copy");
        }
        if (destination instanceof Destination.Topic && !force) {
            throw new RefusedException(
                    destination
                            + " drops what nobody has subscribed to, so a move there could lose messages. Use copy, move to a queue or with -e, or add --force");
        }
    }

    /** Refuses a stream. A dry run needs this check because it only browses, and so cannot learn it from its source. */
    public static void requireRemovable(Broker broker, Destination from) {
        if (new KnownQueues(broker).isStream(from.name())) {
            throw Sources.cannotRemove(from, "Use copy");
        }
    }
}
