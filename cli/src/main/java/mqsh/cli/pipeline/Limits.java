package mqsh.cli.pipeline;

import java.time.Duration;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Durations;

/**
 * The conditions on which a {@link Pump} stops by itself.
 *
 * @param count the number of messages that may pass the filter
 * @param timeout the time from the start
 * @param idle the time since the last message that passed the filter
 * @param finishesBacklog whether the time-out is ignored while messages keep arriving without a pause
 */
public record Limits(long count, Duration timeout, Duration idle, boolean finishesBacklog) {
    public static final Limits NONE = count(ReadRequest.UNLIMITED);

    public static Limits count(long count) {
        return new Limits(count, Durations.FOREVER, Durations.FOREVER, false);
    }

    public static Limits waitingFor(long count, Duration timeout) {
        return new Limits(count, timeout, Durations.FOREVER, true);
    }
}
