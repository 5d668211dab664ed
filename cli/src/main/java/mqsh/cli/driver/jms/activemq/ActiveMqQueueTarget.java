package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConsumerInfo;
import org.jspecify.annotations.Nullable;

/** An ActiveMQ queue to read. Its counts come from Jolokia, or else from a browser and the advisory topics. */
final class ActiveMqQueueTarget implements JmsReadTarget {
    static final AllowedAttempts ATTEMPTS = new AllowedAttempts(ActiveMqQueue.USUAL_REDELIVERIES, true, true);

    private final Lease lease;
    private final JolokiaAccess jolokia;
    private final ActiveMQQueue queue;
    private final ReadRequest request;
    private final @Nullable String selector;
    private @Nullable SelectorPaging paging;
    private volatile long startMillis;

    ActiveMqQueueTarget(
            Lease lease, JolokiaAccess jolokia, ActiveMQQueue queue, ReadRequest request, @Nullable String selector) {
        this.lease = lease;
        this.jolokia = jolokia;
        this.queue = queue;
        this.request = request;
        this.selector = selector;
    }

    @Override
    public JmsReceiver receive() throws JMSException {
        OpenWireConsumer consumer = new OpenWireConsumer(lease, queue, 1, info -> {
            info.setSelector(selector);
            info.setPriority(
                    request.span() == ReadRequest.Span.WATCH
                            ? ConsumerInfo.HIGH_PRIORITY
                            : ConsumerInfo.NORMAL_PRIORITY);
        });
        return new ActiveMqReceiver(lease, consumer, selector == null ? null : () -> paging().keepUp());
    }

    @Override
    public Optional<Browser> browse() throws Exception {
        return Optional.of(new OpenWireBrowser(lease, this, request));
    }

    /**
     * Checks a queue only until its first message is found undelivered on this connection. Each browser makes the
     * broker keep another page in memory, and mqsh uses up no delivery attempt while its connection lasts.
     */
    @Override
    public jakarta.jms.@Nullable Message head() throws Exception {
        String flag = "first message was undelivered: " + queue + " "
                + request.options().all(DriverOption.SELECTOR);
        if (lease.connectionFlags().contains(flag)) {
            return null;
        }
        try (BrowseCursor cursor = cursor(1)) {
            ActiveMQMessage head = cursor.next();
            if (head != null && head.getRedeliveryCounter() == 0) {
                lease.connectionFlags().add(flag);
            }
            return head;
        }
    }

    @Override
    public AllowedAttempts usualAttempts() {
        return ATTEMPTS;
    }

    @Override
    public OptionalLong depth(long enough) throws JMSException {
        OptionalLong size = size();
        if (size.isEmpty()) {
            startMillis = Advisories.brokerTime(lease).orElse(0);
        }
        return size;
    }

    @Override
    public boolean arrivedLater(jakarta.jms.Message message) {
        return startMillis > 0 && ((ActiveMQMessage) message).getBrokerInTime() > startMillis;
    }

    @Override
    public OptionalLong waiting(Set<Object> held) throws Exception {
        Optional<ActiveMqQueue> counts = counts();
        if (counts.isPresent() && (selector == null || counts.get().waiting(held.size()) == 0)) {
            lease.ping();
            return OptionalLong.of(counts.get().waiting(held.size()));
        }
        SelectorPaging.Reach reach = selector == null ? null : paging().extend();
        try (BrowseCursor cursor = cursor(BrowseCursor.BULK)) {
            for (ActiveMQMessage message = cursor.next(); message != null; message = cursor.next()) {
                if (!held.contains(message.getJMSMessageID()) && !arrivedLater(message)) {
                    return OptionalLong.of(1);
                }
            }
            if (reach == SelectorPaging.Reach.PART) {
                throw SelectorPaging.outOfReach(request.from());
            }
            boolean complete = reach == null
                    ? cursor.wasShort()
                    : reach == SelectorPaging.Reach.ALL && !cursor.stoppedAtUsualLimit();
            return complete ? OptionalLong.of(0) : OptionalLong.empty();
        }
    }

    @Override
    public OptionalLong consumers() throws JMSException {
        Optional<ActiveMqQueue> counts = counts();
        return counts.isPresent() ? OptionalLong.of(counts.get().consumers()) : Advisories.consumers(lease, queue);
    }

    boolean hasSelector() {
        return selector != null;
    }

    BrowseCursor cursor(int ahead) throws JMSException {
        return new BrowseCursor(lease, queue, selector, ahead);
    }

    SelectorPaging paging() throws JMSException {
        if (paging == null) {
            paging = new SelectorPaging(
                    lease, queue, jolokia.ask(lease, Optional::of).orElse(null));
        }
        return paging;
    }

    OptionalLong size() throws JMSException {
        return counts().stream().mapToLong(ActiveMqQueue::messages).findFirst();
    }

    private Optional<ActiveMqQueue> counts() throws JMSException {
        return jolokia.ask(lease, beans -> beans.queue(queue.getPhysicalName()));
    }
}
