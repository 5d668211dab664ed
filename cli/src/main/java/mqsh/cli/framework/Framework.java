package mqsh.cli.framework;

import mqsh.cli.driver.Delivery;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** How one messaging framework marks a message that it gave up on. */
interface Framework {
    /** Null if the message has none of this framework's marks. */
    @Nullable
    FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues);

    /** Whether a retry must go without this header. */
    boolean recordsFailureIn(String header);

    /** What else a retry needs. It is called for every message, while that still has its marks. */
    default MessageProperties forRetry(MessageProperties properties) {
        return properties;
    }
}
