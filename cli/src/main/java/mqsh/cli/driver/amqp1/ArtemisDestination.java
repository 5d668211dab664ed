package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.EnqueueCount;
import mqsh.cli.error.RefusedException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** An address or a queue of Artemis, which also accepts messages that it then filters out or drops. */
final class ArtemisDestination extends LinkDestination {
    private static final String DELAY = "x-opt-delivery-delay";

    private final ArtemisPeer peer;
    private final Duration delay;
    private final @Nullable EnqueueCount count;
    private boolean hadRoom;

    /** @param count null where the broker's word is taken */
    ArtemisDestination(ArtemisPeer peer, Target target, Duration delay, @Nullable EnqueueCount count) {
        super(target);
        this.peer = peer;
        this.delay = delay;
        this.count = count;
    }

    @Override
    Message admit(Message message) {
        return delay.isZero()
                ? message
                : message.withProperties(message.properties().withHeader(DELAY, FieldValue.of(delay.toMillis())));
    }

    @Override
    void requireRoom() {
        String address = target.getAddress().split("::", 2)[0];
        if (peer.isFullAndFailing(address)) {
            throw new RefusedException("the address '" + address + "' on " + peer.broker.name()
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
