package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import mqsh.cli.driver.Delivery;
import org.jspecify.annotations.Nullable;

/** Rebus, whose endpoints all share one error queue. It records when a message was sent, but not when it failed. */
final class Rebus implements Framework {
    private static final String SOURCE = "rbs2-source-queue";
    private static final String DETAILS = "rbs2-error-details";

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        if (!headers.has(SOURCE) && !headers.has(DETAILS)) {
            return null;
        }
        return new FailedMessage(
                delivery.message(),
                FailureOrigin.of(headers.text(SOURCE)),
                Cause.ofDotNet(requireNonNullElse(headers.text(DETAILS), "")),
                headers.time("rbs2-senttime"));
    }

    /** The delivery count is removed too. Otherwise Rebus would give up on the message at once. */
    @Override
    public boolean recordsFailureIn(String header) {
        return List.of(SOURCE, DETAILS, "rbs2-delivery-count").contains(header);
    }
}
