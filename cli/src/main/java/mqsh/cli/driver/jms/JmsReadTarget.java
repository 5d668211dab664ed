package mqsh.cli.driver.jms;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.safety.SourceFacts;
import org.jspecify.annotations.Nullable;

/**
 * A queue or a subscription that is about to be read: what is known of it, and the ways to read it. Those ways apply the
 * selector, if there is one. It is called on the lease's thread.
 */
public interface JmsReadTarget {
    JmsReceiver receive() throws Exception;

    /** Empty for a subscription, whose messages can be seen only by holding them. */
    default Optional<Browser> browse() throws Exception {
        return Optional.empty();
    }

    /** Whether a message can be acknowledged while earlier ones are left. */
    default boolean acknowledgesEach() {
        return true;
    }

    /** Those that a {@link JmsReceiver} sets off. */
    default Set<SourceFacts.Hazard> hazards() {
        return Set.of();
    }

    /** What holds where the broker cannot be asked. */
    Attempts usualAttempts();

    default Attempts attempts() throws Exception {
        return usualAttempts();
    }

    /** At most so many wait now. Counting may stop at {@code enough}. */
    OptionalLong depth(long enough) throws Exception;

    /** Without a {@link #depth}: whether the message came after it was asked for. Any thread may ask. */
    default boolean arrivedLater(jakarta.jms.Message message) {
        return false;
    }

    /** As {@link mqsh.cli.driver.Source#waiting}, for a reader that holds the messages of these {@link JmsDialect#identity identities}. */
    OptionalLong waiting(Set<Object> held) throws Exception;

    /** The reader's own included. */
    default OptionalLong consumers() throws Exception {
        return OptionalLong.empty();
    }

    /** The message that a receiver would get first, seen without taking it. Null if there is none, or it is not worth the look. */
    default jakarta.jms.@Nullable Message head() throws Exception {
        return null;
    }
}
