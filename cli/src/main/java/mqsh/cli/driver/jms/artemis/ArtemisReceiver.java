package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.jms.ActiveMQJMSConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * Receives from Artemis. On a paging address, the broker reads only a limited amount beyond the unacknowledged
 * messages, so a consumer that skips messages gets stuck. From there on, this browses the queue and removes messages
 * through the management address.
 */
final class ArtemisReceiver implements JmsReceiver {
    private static final int FIRST_IN_LINE = 127;
    private static final Duration BETWEEN_PAGING_CHECKS = Duration.ofSeconds(1);

    private final Lease lease;
    private final ArtemisQueueTarget queue;
    private final ClientSession session;
    private final CoreConsumer consumer;

    /** The broker's ids of the messages that the consumer received. A browser shows those too, if they are paged. */
    private final Set<Long> received = ConcurrentHashMap.newKeySet();

    /** The broker's ids of the messages that were browsed and handed out. */
    private final Set<Long> beyondReach = ConcurrentHashMap.newKeySet();

    private @Nullable CoreBrowser pages;
    private Deadline nextPagingCheck = Deadline.after(Duration.ZERO);
    private long more = 1;
    private boolean holds;
    private volatile boolean browsing;

    /** Call it on the lease's thread. */
    ArtemisReceiver(Lease lease, ArtemisQueueTarget queue, boolean firstInLine) throws JMSException {
        this.lease = lease;
        this.queue = queue;
        this.session = CoreManagement.core(lease.newSession(ActiveMQJMSConstants.INDIVIDUAL_ACKNOWLEDGE));
        this.consumer = new CoreConsumer(
                lease, session, queue.facts(), queue.selector(), firstInLine ? FIRST_IN_LINE : 0, false);
    }

    @Override
    public void allow(long more, long held) {
        this.more = more;
        this.holds = held > 0;
        if (!browsing) {
            consumer.allow(more);
        }
    }

    @Override
    public jakarta.jms.@Nullable Message poll(Duration wait) throws Exception {
        ActiveMQMessage message = pages == null || more == 0 ? null : nextInPages(pages);
        if (message != null) {
            return message;
        }
        message = consumer.poll(wait);
        boolean leavesSome = holds || queue.selector() != null;
        if (message == null
                && more > 0
                && leavesSome
                && wait.compareTo(Cancellation.SLICE) >= 0
                && nextPagingCheck.passed()) {
            message = switchToBrowser();
            nextPagingCheck = Deadline.after(message == null ? BETWEEN_PAGING_CHECKS : Duration.ZERO);
        }
        if (message != null) {
            received.add(number(message));
        }
        return message;
    }

    /**
     * Switches from the consumer to a browser. Returns the consumer's last message instead, if one is still on its way.
     */
    private @Nullable ActiveMQMessage switchToBrowser() throws Exception {
        if (!browsing) {
            if (!lease.call(queue::isPagingForThisReaderAlone)) {
                return null;
            }
            consumer.revoke();
            browsing = true;
        }
        ActiveMQMessage late = consumer.receiveNow();
        if (late == null) {
            pages = lease.call(() -> queue.browser(CoreBrowser.BULK));
        }
        return late;
    }

    private @Nullable ActiveMQMessage nextInPages(CoreBrowser browser) throws Exception {
        for (ActiveMQMessage message = browser.next(); message != null; message = browser.next()) {
            if (!received.contains(number(message)) && beyondReach.add(number(message))) {
                return message;
            }
        }
        browser.close();
        pages = null;
        return null;
    }

    @Override
    public void acknowledge(List<jakarta.jms.Message> messages) throws ActiveMQException {
        for (jakarta.jms.Message message : messages) {
            long number = number(message);
            if (!beyondReach.contains(number)) {
                ((ActiveMQMessage) message).getCoreMessage().individualAcknowledge();
            } else if (!CoreManagement.of(lease).remove(queue.facts().name(), number)) {
                throw new InDoubtException(
                        "a message left queue '" + queue.facts().name()
                                + "' before mqsh could remove it: it expired, or another consumer has it too");
            }
        }
        session.commit();
        if (!browsing) {
            messages.forEach(message -> received.remove(number(message)));
        }
    }

    private static long number(jakarta.jms.Message message) {
        return ((ActiveMQMessage) message).getCoreMessage().getMessageID();
    }

    @Override
    public void close() throws ActiveMQException {
        if (pages != null) {
            pages.close();
        }
        consumer.close();
    }
}
