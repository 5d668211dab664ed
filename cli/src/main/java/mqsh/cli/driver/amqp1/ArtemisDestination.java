package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.artemis.ArtemisDeaths;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.RefusedException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** An address or a queue of Artemis, which also accepts messages that it then filters out or drops. */
final class ArtemisDestination extends LinkDestination {
    private static final String DELAY = "x-opt-delivery-delay";

    private final ArtemisKind kind;
    private final Duration delay;
    private final LossGuard losses;
    private final @Nullable EnqueueCount count;
    private boolean hadRoom;

    /** @param count verifies arrivals; null if the broker's outcome is trusted */
    ArtemisDestination(
            ArtemisKind kind, Target target, Duration delay, LossGuard losses, @Nullable EnqueueCount count) {
        super(target);
        this.kind = kind;
        this.delay = delay;
        this.losses = losses;
        this.count = count;
    }

    @Override
    Message admit(Message message) {
        MessageProperties properties = message.properties();
        if (properties.header(ArtemisDeaths.DUPLICATE_ID) != null
                && losses.refuseIfResent(
                        "the header '" + ArtemisDeaths.DUPLICATE_ID + "'",
                        "it confirms and drops a message whose id it has seen")) {
            properties = properties.withHeader(ArtemisDeaths.DUPLICATE_ID, null);
        }
        return message.withProperties(
                delay.isZero() ? properties : properties.withHeader(DELAY, FieldValue.of(delay.toMillis())));
    }

    @Override
    void requireRoom() {
        String address = target.getAddress().split("::", 2)[0];
        if (kind.isFullAndFailing(address)) {
            throw new RefusedException("the address '" + address + "' on " + kind.broker.name()
                    + " is full. Make room, or raise its limit");
        }
    }

    @Override
    void requireAccepted(Message message) {
        if (!hadRoom && count != null) {
            requireRoom();
            hadRoom = true;
        }
    }

    @Override
    boolean needsEvidence() {
        return count != null;
    }

    @Override
    void verify(List<Message> accepted) {
        requireNonNull(count)
                .requireRisen(accepted.stream().filter(EnqueueCount::shows).count());
    }
}
