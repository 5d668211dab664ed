package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.jms.Browser;
import mqsh.cli.driver.jms.JmsReadTarget;
import mqsh.cli.driver.jms.JmsReceiver;
import mqsh.cli.driver.jms.Lease;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ConsumerInfo;
import org.jspecify.annotations.Nullable;

/** A queue. Jolokia counts it; without Jolokia, a browser and the advisory topics tell what they can. */
final class ActiveMqInlet implements JmsReadTarget {
    static final Attempts ATTEMPTS = new Attempts(ActiveMqQueue.USUAL_REDELIVERIES, true, true);

    private final Lease lease;
    private final WebConsole console;
    private final ActiveMQQueue queue;
    private final ReadRequest request;
    private final @Nullable String selector;
    private @Nullable Paging paging;
    private volatile long startMillis;

    ActiveMqInlet(
            Lease lease, WebConsole console, ActiveMQQueue queue, ReadRequest request, @Nullable String selector) {
        this.lease = lease;
        this.console = console;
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

    /** Each browser has the broker keep a page more in memory, and no message is worn while a connection lasts. */
    @Override
    public jakarta.jms.@Nullable Message head() throws Exception {
        String note = "fresh at its head: " + queue + " " + request.options().all(DriverOption.SELECTOR);
        if (lease.notes().contains(note)) {
            return null;
        }
        try (BrowsePass pass = pass(1)) {
            ActiveMQMessage head = pass.next();
            if (head != null && head.getRedeliveryCounter() == 0) {
                lease.notes().add(note);
            }
            return head;
        }
    }

    @Override
    public Attempts usualAttempts() {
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
        Paging.Reach reach = selector == null ? null : paging().extend();
        try (BrowsePass pass = pass(BrowsePass.BULK)) {
            for (ActiveMQMessage message = pass.next(); message != null; message = pass.next()) {
                if (!held.contains(message.getJMSMessageID()) && !arrivedLater(message)) {
                    return OptionalLong.of(1);
                }
            }
            if (reach == Paging.Reach.PART) {
                throw Paging.outOfReach(request.from());
            }
            boolean complete =
                    reach == null ? pass.wasShort() : reach == Paging.Reach.ALL && !pass.stoppedAtUsualLimit();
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

    BrowsePass pass(int ahead) throws JMSException {
        return new BrowsePass(lease, queue, selector, ahead);
    }

    Paging paging() throws JMSException {
        if (paging == null) {
            paging = new Paging(lease, queue, console.ask(lease, Optional::of).orElse(null));
        }
        return paging;
    }

    OptionalLong size() throws JMSException {
        return counts().stream().mapToLong(ActiveMqQueue::messages).findFirst();
    }

    private Optional<ActiveMqQueue> counts() throws JMSException {
        return console.ask(lease, beans -> beans.queue(queue.getPhysicalName()));
    }
}
