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
     * After {@link #next} gave null: whether no more will ever come. It takes evidence, such as having handed out as many
     * as were waiting, or having been stopped. Silence is none.
     */
    boolean exhausted();

    /**
     * From now on, hold at most so many messages that are neither acknowledged nor skipped, those on their way included.
     * A source that holds messages starts at 1. It may fetch fewer, and may be slow to shrink.
     */
    default void fetchAhead(int most) {}

    /** Removes the message from the broker, at the latest in {@link #close}. Never called when browsing. */
    default void acknowledge(Delivery delivery) {}

    /**
     * Leaves a message: one that the filter turned down, or that has been looked at. It must not be delivered to this
     * source again, and no longer counts towards {@link #fetchAhead}.
     */
    default void skip(Delivery delivery) {}

    /** Sends the acknowledgements that have collected, so that a kill a moment later would not undo them. */
    default void flush() {}

    /**
     * Asks for no more messages. If it returns true, {@link #next} still hands out those that are on their way, and
     * then the source is exhausted. A source whose putting back is not free must do so, and must accept an
     * acknowledgement of any message that it holds, in any mode and order, so that worn ones can be saved.
     */
    default boolean stop() {
        return false;
    }

    /**
     * Just before closing: stops, and shows every message that is held and has not been handed out, so that one which
     * would not survive being put back can be saved.
     */
    default void recall(Consumer<Delivery> each) {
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

    /** False where acknowledging leaves the message in place, as in a stream. */
    default boolean removes() {
        return true;
    }

    /** If the messages come without their bodies: why, and what can be done. It is asked of the driver's own source. */
    default Optional<String> withheldBodies() {
        return Optional.empty();
    }

    /** How many messages are to be expected in all, where that is known. */
    default OptionalLong expected() {
        return OptionalLong.empty();
    }

    /** It is asked only when it matters, so it may ask the broker; and then often, so it must remember the answer. */
    default Attempts attempts() {
        return Attempts.UNLIMITED;
    }

    /** Of the message that {@link #next} has just handed out. */
    default UsedAttempts wear(Delivery delivery) {
        return delivery.redelivered() ? UsedAttempts.of(1) : UsedAttempts.NONE;
    }

    /** False if publishing this worn message again would alter it. The source then keeps it from its limit by itself. */
    default boolean mayRenew(Delivery delivery, UsedAttempts wear) {
        return true;
    }

    /**
     * Asks the broker how many messages wait that this source would be given and has not been: by a count, a browse or
     * a get. Empty where it does not tell, but only after it has shown that it still answers. While the exact number is
     * costly, any number above 0 that is not too small will do.
     */
    default OptionalLong waiting() {
        return OptionalLong.empty();
    }

    /** Asks the broker how many other consumers compete for these messages. Empty where it does not tell. */
    default OptionalLong otherConsumers() {
        return OptionalLong.empty();
    }

    /** How many acknowledgements the broker is known to have dealt with. It is asked after {@link #close} has failed. */
    default long confirmedRemovals() {
        return 0;
    }

    /** Fails if the acknowledgements may not have reached the broker. */
    @Override
    void close();
}
