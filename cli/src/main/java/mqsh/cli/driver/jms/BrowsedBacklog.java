package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** A backlog as the JMS API alone shows it: counted with a browser. */
public record BrowsedBacklog(
        Lease lease, Queue queue, @Nullable String selector) implements Backlog {

    @Override
    public long size(long enough) throws JMSException {
        try (QueueBrowser browser = lease.session().createBrowser(queue, selector)) {
            long count = 0;
            Enumeration<?> messages = browser.getEnumeration();
            for (; count < enough && messages.hasMoreElements(); count++) {
                messages.nextElement();
            }
            lease.requireConnected();
            return count;
        }
    }

    @Override
    public boolean hasWaiting(long held) throws JMSException {
        return size(1) > 0;
    }
}
