package mqsh.cli.driver.jms;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One consumer at the broker. The command's thread calls it, but for the two methods that say otherwise. */
public interface JmsReceiver {
    /** Null if nothing came in time. It waits for the broker no longer than its lease would. */
    jakarta.jms.@Nullable Message poll(Duration wait) throws Exception;

    /**
     * Lets the broker send at most {@code more} messages beyond those that were polled. It is called before each poll and
     * each batch of acknowledgements.
     *
     * @param held how many were polled, and will not have been acknowledged after that batch
     */
    default void allow(long more, long held) {}

    /** On the lease's thread. When it returns, the broker has removed them. */
    void acknowledge(List<jakarta.jms.Message> messages) throws Exception;

    /** On the lease's thread. When it returns, the broker has taken the other messages back. */
    void close() throws Exception;

    /** When {@link #close} has failed, or could not be called. */
    default void abandoned() {}
}
