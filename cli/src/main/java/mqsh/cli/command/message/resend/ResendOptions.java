package mqsh.cli.command.message.resend;

import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.send.SendOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.model.Message;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that sends existing messages again. */
public final class ResendOptions {
    @Mixin
    private SendOptions sendOptions = new SendOptions();

    @Mixin
    private RepairOptions repairOptions = new RepairOptions();

    @Option(names = "--drop-user-id", description = "Remove user_id, which the broker accepts only from that user.")
    private boolean dropUserId;

    public SendOptions sendOptions() {
        return sendOptions;
    }

    public RepairOptions repairOptions() {
        return repairOptions;
    }

    /**
     * Says where each message goes and in what form, once it has passed the filter of {@code repairs}.
     *
     * @param change the command's own change to each message, which is made after the user's
     */
    public PublishSink.Addressing addressing(
            Invocation invocation,
            RepairRun repairs,
            Function<Delivery, Destination> to,
            UnaryOperator<Message> change) {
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
                Message message = change.apply(scheduled ? ScheduleHeaders.dueNow(repaired) : repaired);
                return dropUserId ? message.withProperties(message.properties().without(Property.USER_ID)) : message;
            }
        };
    }

    public PublishSink sink(Invocation invocation, Broker broker, boolean force, PublishSink.Addressing addressing) {
        PublishRequest.Purpose purpose =
                repairOptions.isDryRun() ? PublishRequest.Purpose.DRY_RUN : PublishRequest.Purpose.RESEND;
        return sendOptions.sink(invocation, broker, purpose, force, addressing);
    }

    /** Runs the pump to its end. A failure is reported with what had been sent, and what had been left. */
    public void run(Invocation invocation, Pump pump, Source source, RepairRun repairs, Supplier<String> account) {
        try {
            sendOptions.run(invocation, pump, source, account);
        } catch (Failure failure) {
            throw failure.and(repairs.leftInSource().account());
        }
    }
}
