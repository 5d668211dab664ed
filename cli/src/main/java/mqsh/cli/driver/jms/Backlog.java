package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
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
    default boolean hasWaiting(long held) throws Exception {
        return false;
    }

    /** When a browser has ended after so many messages: fails if it left some out. */
    default void requireBrowsedAll(long browsed, ReadRequest request) throws Exception {}

    /** Counts with a browser. */
    static long browse(Lease lease, Queue queue, @Nullable String selector, long enough) throws JMSException {
        try (QueueBrowser browser = lease.session().createBrowser(queue, selector)) {
            long count = 0;
            Enumeration<?> messages = browser.getEnumeration();
            while (count < enough && messages.hasMoreElements() && messages.nextElement() != null) {
                count++;
            }
            lease.requireConnected();
            return count;
        }
    }
}
