package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.time.Duration;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.Set;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Shows a queue's messages through a QueueBrowser, which keeps none from other consumers. A browser ends with the queue,
 * so to wait for more it browses again and passes over what it has shown.
 */
final class BrowserSource implements Source {
    private final Lease lease;
    private final ReadRequest request;
    private final Queue queue;
    private final @Nullable String selector;
    private final @Nullable Backlog backlog;
    private final FromJms mapping;
    private Set<String> shownBefore = Set.of();
    private Set<String> shown = new HashSet<>();
    private QueueBrowser browser;
    private Enumeration<?> messages;
    private long browsed;
    private boolean ended;

    /** @param backlog null to go on waiting */
    BrowserSource(
            Vendor vendor,
            Lease lease,
            ReadRequest request,
            Queue queue,
            @Nullable String selector,
            @Nullable Backlog backlog)
            throws JMSException {
        this.lease = lease;
        this.request = request;
        this.queue = queue;
        this.selector = selector;
        this.backlog = backlog;
        this.mapping = new FromJms(vendor, request);
        this.browser = lease.session().createBrowser(queue, selector);
        this.messages = browser.getEnumeration();
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        try {
            return backlog == null ? nextUnseen(wait) : nextOf(backlog);
        } catch (Exception e) {
            throw lease.explain(e);
        }
    }

    private @Nullable Delivery nextOf(Backlog waiting) throws Exception {
        while (!ended) {
            jakarta.jms.Message message = advance();
            if (message == null) {
                ended = true;
                waiting.requireBrowsedAll(browsed);
            } else if (waiting.selects(message) && !waiting.arrivedLater(message)) {
                return mapping.delivery(message, browsed);
            }
        }
        return null;
    }

    private @Nullable Delivery nextUnseen(Duration wait) throws JMSException, InterruptedException {
        for (jakarta.jms.Message message = advance(); message != null; message = advance()) {
            String id = String.valueOf(message.getJMSMessageID());
            if (shown.add(id) && !shownBefore.contains(id)) {
                return mapping.delivery(message, browsed);
            }
        }
        browser.close();
        Thread.sleep(wait.toMillis());
        shownBefore = shown;
        shown = new HashSet<>();
        browser = lease.session().createBrowser(queue, selector);
        messages = browser.getEnumeration();
        return null;
    }

    private jakarta.jms.@Nullable Message advance() {
        boolean more = messages.hasMoreElements();
        Object message = more ? messages.nextElement() : null;
        if (message == null) {
            lease.requireConnected();
            if (more) {
                throw Failure.refused("the result is partial: the client library cannot decode message " + (browsed + 1)
                        + " of " + request.from() + ". Pass over it with --selector");
            }
            return null;
        }
        browsed++;
        return (jakarta.jms.Message) message;
    }

    @Override
    public boolean exhausted() {
        return ended;
    }

    @Override
    public void close() {
        lease.close();
    }
}
