package mqsh.cli.driver;

import java.time.Duration;
import java.util.function.Consumer;
import mqsh.cli.support.Cancellation;

/**
 * How a command wants to send.
 *
 * @param confirmTimeout how long the broker may go without confirming anything
 * @param create a queue that does not exist is to be created
 * @param guarded the messages come from a queue or a dump, so the driver must see that resending them neither drops
 *     nor multiplies any
 * @param force the user overrides the safety rules
 * @param notices takes what the user should know, for standard error
 */
public record PublishRequest(
        Duration confirmTimeout,
        boolean create,
        boolean guarded,
        boolean force,
        DriverOptions options,
        Cancellation cancellation,
        Consumer<String> notices) {
    public static final Duration DEFAULT_CONFIRM_TIMEOUT = Duration.ofSeconds(30);

    /** For new messages to a destination that exists, with the usual time-out. */
    public static PublishRequest plain(DriverOptions options, Cancellation cancellation, Consumer<String> notices) {
        return new PublishRequest(DEFAULT_CONFIRM_TIMEOUT, false, false, false, options, cancellation, notices);
    }
}
