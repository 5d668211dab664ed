package mqsh.cli.driver.jms.plain;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.util.Enumeration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import org.jspecify.annotations.Nullable;

/**
 * A queue that is read with the JMS API alone. Each message that is received and not committed uses a delivery attempt.
 */
public class PlainQueueTarget implements JmsReadTarget {

    private final Lease lease;
    private final Queue queue;
    private final @Nullable String selector;

    public PlainQueueTarget(Lease lease, Queue queue, @Nullable String selector) {
        this.lease = lease;
        this.queue = queue;
        this.selector = selector;
    }

    @Override
    public JmsReceiver receive() throws JMSException {
        Session session = lease.newSession(Session.SESSION_TRANSACTED);
        return new TransactedReceiver(lease, session, session.createConsumer(queue, selector));
    }

    @Override
    public Optional<Browser> browse() throws JMSException {
        return Optional.of(browser());
    }

    @Override
    public jakarta.jms.@Nullable Message head() throws Exception {
        try (Browser browser = browser()) {
            return browser.next();
        }
    }

    private Browser browser() throws JMSException {
        QueueBrowser browser = lease.session().createBrowser(queue, selector);
        Enumeration<?> messages = browser.getEnumeration();
        return new Browser() {
            private long position;

            @Override
            public jakarta.jms.@Nullable Message next() {
                return lease.call(() -> {
                    boolean more = messages.hasMoreElements();
                    Object message = more ? messages.nextElement() : null;
                    if (!more) {
                        // A lost connection ends the enumeration before it is reported.
                        lease.ping();
                    }
                    lease.requireConnected();
                    position++;
                    if (more && message == null) {
                        throw Browser.undecodable(position, "queue '" + queue.getQueueName() + "'");
                    }
                    return (jakarta.jms.Message) message;
                });
            }

            @Override
            public void close() {
                lease.post(browser::close);
            }
        };
    }

    @Override
    public boolean acknowledgesEach() {
        return false;
    }

    @Override
    public AllowedAttempts usualAttempts() {
        return AllowedAttempts.UNKNOWN_BROKER;
    }

    @Override
    public OptionalLong depth(long enough) throws Exception {
        try (Browser browser = browser()) {
            long count = 0;
            while (count < enough && browser.next() != null) {
                count++;
            }
            return OptionalLong.of(count);
        }
    }

    /** Skips the held message, because some providers' browsers show a message that is being delivered. */
    @Override
    public OptionalLong waiting(Set<Object> held) throws Exception {
        try (Browser browser = browser()) {
            jakarta.jms.Message message = browser.next();
            while (message != null && held.contains(message.getJMSMessageID())) {
                message = browser.next();
            }
            return OptionalLong.of(message == null ? 0 : 1);
        }
    }
}
