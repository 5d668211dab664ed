package mqsh.cli.driver;

import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Messages, one at a time, for one thread. What is not acknowledged by {@link #close} stays where it was. */
public interface Source extends AutoCloseable {
    /** The next message, or null when none came within {@code wait}, which is short. */
    @Nullable
    Delivery next(Duration wait);

    /** After {@link #next} gave null: whether no more will ever come. */
    boolean exhausted();

    /** Removes the message from the broker, at the latest in {@link #close}. Never called when browsing. */
    default void acknowledge(Delivery delivery) {}

    /** Leaves a message that the filter turned down. It must not be delivered to this source again. */
    default void skip(Delivery delivery) {}

    /** Sends the acknowledgements that have collected. */
    default void flush() {}

    /**
     * Asks for no more messages. If it returns true, {@link #next} still hands out those that are on their way, and
     * then the source is exhausted; so stopping need not return anything to the queue.
     */
    default boolean stop() {
        return false;
    }

    /** False where acknowledging leaves the message in place, as in a stream. */
    default boolean removes() {
        return true;
    }

    /** How many messages are to be expected in all, where that is known. */
    default OptionalLong expected() {
        return OptionalLong.empty();
    }

    /** Fails if the acknowledgements may not have reached the broker. */
    @Override
    void close();
}
