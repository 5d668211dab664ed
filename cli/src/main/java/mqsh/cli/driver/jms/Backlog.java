package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import mqsh.cli.driver.ReadRequest;
import org.jspecify.annotations.Nullable;

/** What waited in a queue when a command began. JMS has no word for "that was all", so each vendor says what it can. */
public interface Backlog {
    long UNKNOWN = ReadRequest.UNLIMITED;

    /** The selector for the broker to apply. */
    @Nullable
    String selector();

    /** At most this many are to be taken, or {@link #UNKNOWN}. Counting may stop at {@code enough}. */
    long size(long enough) throws Exception;

    /** Applies a selector that is not left to the broker. */
    default boolean selects(jakarta.jms.Message message) throws JMSException {
        return true;
    }

    default boolean arrivedLater(jakarta.jms.Message message) {
        return false;
    }

    /** When nothing has come for a while: whether messages are known to wait, besides those that this reader holds. */
    boolean hasWaiting(long held) throws Exception;

    /** When a browser has ended after so many messages: fails if it left some out. */
    default void requireBrowsedAll(long browsed) throws Exception {}
}
