package mqsh.cli.framework;

import mqsh.cli.driver.Delivery;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** How one messaging framework marks a message that it gave up on. */
interface Framework {
    /** Null if the message has none of this framework's headers. */
    @Nullable
    FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues);

    /** Whether a retry must go without this header. */
    boolean recordsFailureIn(String header);

    /**
     * Makes any other change that a retry needs. It is called for every message, before the failure headers are
     * removed.
     */
    default MessageProperties forRetry(MessageProperties properties) {
        return properties;
    }
}
