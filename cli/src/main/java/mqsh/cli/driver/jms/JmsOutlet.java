package mqsh.cli.driver.jms;

import java.util.function.Consumer;
import mqsh.cli.driver.EnqueueCount;
import org.jspecify.annotations.Nullable;

/**
 * Where messages are sent.
 *
 * @param admit readies a message for it, and fails for one that the broker would drop without a word
 * @param arrivals null where the broker's confirmation has to do
 */
public record JmsOutlet(
        jakarta.jms.Destination destination,
        Consumer<jakarta.jms.Message> admit,
        @Nullable EnqueueCount arrivals) {
    public static JmsOutlet of(jakarta.jms.Destination destination) {
        return new JmsOutlet(destination, message -> {}, null);
    }
}
