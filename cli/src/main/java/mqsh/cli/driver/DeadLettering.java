package mqsh.cli.driver;

import java.time.Instant;
import java.util.Optional;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** The capability to tell where a dead letter came from. */
public interface DeadLettering {
    /**
     * How a message became a dead letter.
     *
     * @param queue where it first died, which is where a retry belongs
     * @param time of its latest death, if known
     */
    record Death(String queue, String reason, @Nullable Instant time) {}

    /** Empty for a message that was put in the queue some other way. */
    Optional<Death> deathOf(Message message);

    /** The message as it is to be sent again. */
    Message forRetry(Message message);
}
