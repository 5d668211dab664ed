package mqsh.cli.driver.amqp1;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.error.UnexpectedException;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** The messages that have arrived on a receiving link and that its {@link LinkSource} has not handed out yet. */
class LinkInbox {
    /** Each further batch that is held to keep the order is this fraction of what is held already. */
    private static final int BATCH_DIVISOR = 8;

    /** A decoded message. The delivery's tag is its id on the link. */
    record Received(Delivery delivery, IncomingMessages.Incoming incoming, boolean settled) {
        int id() {
            return (int) delivery.tag();
        }
    }

    final ClientLink link;
    final ReadTarget target;
    final ReadRequest request;
    final ArrayDeque<Received> waiting = new ArrayDeque<>();
    private final Mapping mapping;
    private final List<Integer> unreadable = new ArrayList<>();
    private @Nullable Received newest;

    LinkInbox(ClientLink link, ReadTarget target, ReadRequest request, Mapping mapping) {
        this.link = link;
        this.target = target;
        this.request = request;
        this.mapping = mapping;
    }

    /** The next message for the user, or null if none came in time. */
    @Nullable
    Received poll(Duration wait) {
        return pollAsItCame(wait);
    }

    /** The next message, without any check that a subclass makes. */
    final @Nullable Received pollAsItCame(Duration wait) {
        return fill(wait) ? waiting.remove() : null;
    }

    /** Returns whether a message is waiting. */
    final boolean fill(Duration wait) {
        link.requireOpen();
        return !waiting.isEmpty() || receive(wait);
    }

    final boolean hasArrived() {
        return !waiting.isEmpty() || link.hasArrived();
    }

    /** How many messages have been polled, are waiting, or may still be sent on the link's credit. */
    long granted() {
        return link.granted();
    }

    /** The ids of the messages that could not be decoded, which are still to be released. */
    final List<Integer> unreadable() {
        return unreadable;
    }

    /** See {@link mqsh.cli.driver.Source#mayRepublish}. */
    boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        return true;
    }

    /** Fails, once, if the message that was polled last may not have been whole and could not be requeued. */
    void requireLastWhole() {}

    /**
     * A quorum queue puts a released message behind those that were released earlier. To keep the order, this fetches
     * all of those too, so that they can be released together. It stops at a message that is near its delivery limit.
     *
     * @param held how many messages the caller holds besides
     */
    final void fetchEarlierReleased(int held) {
        receiveAll();
        for (int before = -1;
                target.requeuesBehindEarlier()
                        && before < waiting.size()
                        && held + waiting.size() < ReadRequest.MAX_HELD
                        && newest != null
                        && newest.delivery().redelivered()
                        && riskOf(newest) == LimitProximity.LOW
                        && !holdsNearLimit(); ) {
            before = waiting.size();
            link.drain(Math.max(1, (held + before) / BATCH_DIVISOR));
            receiveAll();
        }
    }

    /** Whether a waiting message has used half of its delivery attempts. */
    final boolean holdsNearLimit() {
        return waiting.stream().anyMatch(message -> riskOf(message) != LimitProximity.LOW);
    }

    final LimitProximity riskOf(Received message) {
        return LimitProximity.of(
                target.usedAttempts(message.delivery(), message.incoming().failures()), target.attempts());
    }

    final void receiveAll() {
        while (link.hasArrived()) {
            receive(Duration.ZERO);
        }
    }

    private boolean receive(Duration wait) {
        ClientLink.Arrived arrived = link.poll(wait);
        if (arrived == null) {
            return false;
        }
        String queue = request.from().name();
        IncomingMessages.Incoming incoming;
        try {
            incoming = IncomingMessages.decode(arrived.sections(), mapping, queue);
        } catch (InvalidValueException e) {
            unreadable.add(arrived.id());
            throw new UnexpectedException("a message in " + request.from() + " cannot be read: " + e.getMessage(), e);
        }
        boolean live = target.delivering == ReadTarget.Delivering.LIVE;
        Delivery delivery = new Delivery(
                live ? null : queue,
                incoming.message(),
                target.isRedelivered(incoming),
                arrived.id(),
                live ? System.currentTimeMillis() : 0);
        newest = new Received(delivery, incoming, arrived.settled());
        return waiting.add(newest);
    }
}
