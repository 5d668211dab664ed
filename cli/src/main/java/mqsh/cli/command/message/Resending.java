package mqsh.cli.command.message;

import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Schedules;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.framework.KnownQueues;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.model.Message;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command sends messages that have been sent before. */
final class Resending {
    @Mixin
    Sending sending = new Sending();

    @Mixin
    Repairing repairing = new Repairing();

    @Option(names = "--drop-user-id", description = "Leave out user_id, which the broker takes only from that user.")
    private boolean dropUserId;

    /**
     * Where each message goes and in what form, once it has passed the filter of {@code repairs}.
     *
     * @param change the command's own, which comes after the user's
     */
    PublishSink.Addressing addressing(
            Invocation invocation, Repairs repairs, Function<Delivery, Destination> to, UnaryOperator<Message> change) {
        boolean scheduled = invocation.driverOptions().has(DriverOption.SCHEDULED);
        return new PublishSink.Addressing() {
            private boolean warned;

            @Override
            public Destination destination(Delivery original) {
                Destination destination = to.apply(repairs.after());
                if (!warned && repairs.changedAddress() && destination.equals(unchanged())) {
                    warned = true;
                    invocation
                            .notices()
                            .warn("changing .queue, .exchange or .routing_key has no effect on a message to "
                                    + destination);
                }
                return destination;
            }

            private @Nullable Destination unchanged() {
                try {
                    return to.apply(repairs.before());
                } catch (Failure hadNone) {
                    return null;
                }
            }

            @Override
            public Message message(Delivery original) {
                Message repaired = repairs.after().message();
                Message message = change.apply(scheduled ? Schedules.dueNow(repaired) : repaired);
                return dropUserId ? message.withProperties(message.properties().without(Property.USER_ID)) : message;
            }
        };
    }

    PublishSink sink(Invocation invocation, Broker broker, boolean force, PublishSink.Addressing addressing) {
        PublishRequest.Purpose purpose =
                repairing.isDryRun() ? PublishRequest.Purpose.DRY_RUN : PublishRequest.Purpose.RESEND;
        return sending.sink(invocation, broker, purpose, force, addressing);
    }

    /** A dry run only looks, so its source cannot tell whether messages could be removed. */
    static void requireRemovable(Broker broker, Destination from) {
        if (new KnownQueues(broker).isStream(from.name())) {
            throw Selection.cannotRemove(from, "Use copy");
        }
    }

    /** Runs the pump to its end. A failure is reported with what had been sent, and what had been left. */
    void run(Invocation invocation, Pump pump, Source source, Repairs repairs, Supplier<String> account) {
        try {
            sending.run(invocation, pump, source, account);
        } catch (Failure failure) {
            throw failure.and(repairs.unsent.account());
        }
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
}
