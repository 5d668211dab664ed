package mqsh.cli.driver;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Messages, one at a time, for one thread. What is not acknowledged by {@link #close} stays where it was. A source reports
 * facts and decides nothing: how far to fetch ahead, when a message is too near its delivery limit, and whether silence
 * is the end of a queue are decided once, in {@code mqsh.cli.pipeline}.
 */
public interface Source extends AutoCloseable {

    /** The next message, or null when none came within {@code wait}, which is short. */
    @Nullable
    Delivery next(Duration wait);

    /**
     * After {@link #next} returned null: whether no more messages will ever come. That needs evidence, such as having
     * delivered as many as were waiting, or having been stopped. Silence is not evidence.
     */
    boolean exhausted();

    /**
     * Sets the prefetch: the most messages, including those in transit, that may be neither acknowledged nor skipped.
     * It starts at 1. A source may fetch fewer, and may take time to reach a lower value.
     */
    default void fetchAhead(int most) {}

    /** Removes the message from the broker, at the latest in {@link #close}. Never called when browsing. */
    default void acknowledge(Delivery delivery) {}

    /**
     * Leaves a message on the broker, because the filter rejected it or it was only being looked at. It must not be
     * delivered to this source again, and no longer counts towards {@link #fetchAhead}.
     */
    default void skip(Delivery delivery) {}

    /** Sends the buffered acknowledgements, so that they survive a kill a moment later. */
    default void flush() {}

    /**
     * Stops fetching. If it returns true, {@link #next} still returns the messages in transit, and then the source is
     * exhausted. A source on which requeueing counts as a failed delivery must return true. It must also accept the
     * acknowledgement of any message that it holds, in any mode and order, so that messages near their delivery limit
     * can be published anew.
     */
    default boolean stop() {
        return false;
    }

    /**
     * Called just before closing. It stops, and passes on every message that was fetched but not yet returned by {@link
     * #next}, so that one which requeueing would destroy can be published anew.
     */
    default void drainPrefetched(Consumer<Delivery> each) {
        if (stop()) {
            for (Deadline silence = Deadline.after(Duration.ofSeconds(2)); !silence.passed(); ) {
                Delivery delivery = next(Duration.ofMillis(10));
                if (delivery != null) {
                    each.accept(delivery);
                    silence = Deadline.after(Duration.ofSeconds(2));
                } else if (exhausted()) {
                    return;
                }
            }
        }
    }

    /**
     * Called before a message is passed on. Fails if the message is to be kept whole and may have lost a part on its way
     * here. It then stays on the broker.
     */
    default void requireWhole(Delivery delivery) {}

    /** False where acknowledging leaves the message in place, as in a stream. */
    default boolean removes() {
        return true;
    }

    /** If the messages come without their bodies: the reason, and what the user can do. */
    default Optional<String> withheldBodies() {
        return Optional.empty();
    }

    /** How many messages are to be expected in all, where that is known. */
    default OptionalLong expected() {
        return OptionalLong.empty();
    }

    /**
     * The queue's delivery limit. It is called only when needed, so it may ask the broker, but must cache the answer.
     */
    default AllowedAttempts attempts() {
        return AllowedAttempts.UNLIMITED;
    }

    /** The earlier failed deliveries of the message that {@link #next} has just returned. */
    default UsedAttempts usedAttempts(Delivery delivery) {
        return delivery.redelivered() ? UsedAttempts.of(1) : UsedAttempts.NONE;
    }

    /**
     * False if publishing this message anew would alter it. The source must then keep it from its delivery limit in
     * another way.
     */
    default boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        return true;
    }

    /** Called once a message has been published anew in place of a requeue, so that the source can say what that cost. */
    default void republished(Delivery delivery) {}

    /**
     * Asks the broker, by a count, a browse or a get, how many messages are still waiting for this source. Empty if the
     * broker cannot say, but only after it has shown that it still responds. If the exact number is costly, an
     * overestimate will do as long as 0 means none.
     */
    default OptionalLong waiting() {
        return OptionalLong.empty();
    }

    /** Asks the broker how many other consumers compete for these messages. Empty where it does not tell. */
    default OptionalLong otherConsumers() {
        return OptionalLong.empty();
    }

    /**
     * How many acknowledgements the broker is known to have processed. It is called after {@link #close} has failed.
     */
    default long confirmedRemovals() {
        return 0;
    }

    /** Fails if the acknowledgements may not have reached the broker. */
    @Override
    void close();
}
