package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.function.Supplier;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/** Reconnects a listening command after a lost connection, and tells the user. */
public final class Reconnection {
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(500);

    /** A broker that has just started may not have its queues or its management API back yet. */
    private static final Duration RECOVERY = Duration.ofSeconds(15);

    private Reconnection() {}

    /**
     * Runs the pump to its end.
     *
     * @param reopen makes a new source, for {@link Pump#remaining} messages
     */
    public static Pump.Ending run(
            Pump pump, Source first, Supplier<Source> reopen, Notices notices, Cancellation cancellation) {
        Source source = first;
        while (true) {
            try {
                return pump.run(source);
            } catch (UnreachableException failure) {
                if (pump.remaining() == 0) {
                    throw failure;
                }
                notices.warn(failure.and("Reconnecting").getMessage());
                source = reconnect(pump, reopen, cancellation);
                if (source == null) {
                    if (cancellation.isCancelled()) {
                        return Pump.Ending.CANCELLED;
                    }
                    throw failure.and("It did not come back in time");
                }
                notices.warn(
                        "reconnected. A queue's messages may be repeated; what a topic or an exchange carried meanwhile was missed");
            }
        }
    }

    private static @Nullable Source reconnect(Pump pump, Supplier<Source> reopen, Cancellation cancellation) {
        Deadline recovery = Deadline.after(RECOVERY);
        while (cancellation.sleep(RETRY_INTERVAL) && pump.interruption() == null) {
            try {
                return reopen.get();
            } catch (UnreachableException stillDown) {
                recovery = Deadline.after(RECOVERY);
            } catch (Failure failure) {
                if (recovery.passed()) {
                    throw failure;
                }
            }
        }
        return null;
    }
}
