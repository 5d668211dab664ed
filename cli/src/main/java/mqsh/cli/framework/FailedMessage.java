package mqsh.cli.framework;

import java.time.Instant;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message that failed, and what the broker or a framework recorded of the failure.
 *
 * @param message as the application got it, with the headers that were added since
 * @param time of the failure, if known
 * @param damage why the message cannot be sent again, worded to follow "N messages"; null if it can
 */
public record FailedMessage(
        Message message,
        FailureOrigin origin,
        Cause cause,
        @Nullable Instant time,
        @Nullable String damage) {
    FailedMessage(Message message, FailureOrigin origin, Cause cause, @Nullable Instant time) {
        this(message, origin, cause, time, null);
    }

    FailedMessage with(FailureOrigin other) {
        return new FailedMessage(message, other, cause, time, damage);
    }
}
