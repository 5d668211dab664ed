package mqsh.cli.command.message;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Schedules;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.support.Failure;
import mqsh.model.Message;
import mqsh.model.Property;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command sends messages that have been sent before. */
final class Resending {
    @Mixin
    Sending sending = new Sending();

    @Option(
            names = "--drop-user-id",
            description = "Leave out the user_id property, which the broker takes only from that user.")
    private boolean dropUserId;

    PublishSink sink(
            Invocation invocation,
            Broker broker,
            boolean force,
            Function<Delivery, Destination> to,
            UnaryOperator<Message> change) {
        boolean scheduled = invocation.driverOptions().has(DriverOption.SCHEDULED);
        return sending.sink(invocation, broker, true, force, new PublishSink.Addressing() {
            @Override
            public Destination destination(Delivery delivery) {
                return to.apply(delivery);
            }

            @Override
            public Message message(Delivery delivery) {
                Message message = change.apply(scheduled ? Schedules.dueNow(delivery.message()) : delivery.message());
                return dropUserId ? message.withProperties(message.properties().without(Property.USER_ID)) : message;
            }
        });
    }

    /** Only a confirmation makes it safe to remove the original. */
    static void requireSafeMove(Broker from, Broker to, Destination destination, boolean force) {
        if (!from.can(Broker.Ability.ACKNOWLEDGE)) {
            throw from.cannot("keep a message until it has arrived elsewhere. Use dump --take, then replay");
        }
        if (!to.can(Broker.Ability.CONFIRM)) {
            throw to.cannot(
                    "confirm that it has a message, so a move could lose some. Use copy, or dump --take and replay");
        }
        if (!to.examinesDestinations() && !force) {
            throw Failure.refused("a broker also confirms messages that a full or filtering queue drops, and "
                    + to.name() + " tells nothing of " + destination
                    + ". If you know that it keeps them, add --force; or use copy");
        }
        if (destination instanceof Destination.Topic && !force) {
            throw Failure.refused(
                    destination
                            + " drops what nobody has subscribed to, so a move there could lose messages. Use copy, move to a queue or with -e, or add --force");
        }
    }
}
