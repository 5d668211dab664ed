package mqsh.cli.pipeline;

import java.time.Duration;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Durations;

/**
 * When a {@link Pump} stops by itself.
 *
 * @param count after so many messages have passed the filter
 * @param timeout so long after the start
 * @param idle after so long without a message that passes
 * @param finishesBacklog the time-out is for waiting, and does not cut off messages that are still flowing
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
