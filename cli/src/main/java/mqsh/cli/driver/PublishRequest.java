package mqsh.cli.driver;

import java.time.Duration;
import java.util.function.Consumer;
import mqsh.cli.support.Cancellation;

/**
 * How a command wants to send.
 *
 * @param confirmTimeout how long the broker may go without confirming anything
 * @param create a queue that does not exist is to be created
 * @param force the user overrides the safety rules
 * @param notices takes what the user should know, for standard error
 */
public record PublishRequest(
        Duration confirmTimeout,
        boolean create,
        Purpose purpose,
        boolean force,
        DriverOptions options,
        Cancellation cancellation,
        Consumer<String> notices) {
    public static final Duration DEFAULT_CONFIRM_TIMEOUT = Duration.ofSeconds(30);

    public enum Purpose {
        NEW,
        /** The messages come from a queue or a dump. */
        RESEND,
        /** A dry run of {@link #RESEND}. Only {@link Publisher#check} is called, and nothing may be sent or created. */
        DRY_RUN,
        /** They go back to the tail of the queue that they came from. */
        REPUBLISH
    }

    /** Whether these messages are being resent, so that the driver must check that none is dropped or duplicated. */
    public boolean isResend() {
        return purpose != Purpose.NEW;
    }

    public boolean isDryRun() {
        return purpose == Purpose.DRY_RUN;
    }

    /** For new messages to a destination that exists, with the usual time-out. */
    public static PublishRequest plain(DriverOptions options, Cancellation cancellation, Consumer<String> notices) {
        return new PublishRequest(DEFAULT_CONFIRM_TIMEOUT, false, Purpose.NEW, false, options, cancellation, notices);
    }
}
