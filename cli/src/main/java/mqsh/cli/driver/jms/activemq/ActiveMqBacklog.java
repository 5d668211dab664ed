package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.util.Optional;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.jms.Backlog;
import mqsh.cli.driver.jms.BrowsedBacklog;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.support.Failure;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.filter.BooleanExpression;
import org.apache.activemq.filter.NonCachedMessageEvaluationContext;
import org.apache.activemq.selector.SelectorParser;
import org.jspecify.annotations.Nullable;

/**
 * The broker pages in only the head of a queue: its selectors see no further than 200 unwanted messages, and a browser
 * ends early without saying so. So the selector is applied here, and what was read is checked against Jolokia's count.
 */
final class ActiveMqBacklog implements Backlog {
    private static final int USUAL_BROWSE_LIMIT = 400;

    private final Lease lease;
    private final WebConsole jolokia;
    private final Queue queue;
    private final ReadRequest request;
    private final @Nullable BooleanExpression selector;
    private final Optional<ActiveMqQueue> atStart;
    private final long startMillis;

    ActiveMqBacklog(Lease lease, WebConsole jolokia, Queue queue, ReadRequest request, @Nullable String selector)
            throws JMSException {
        this.lease = lease;
        this.jolokia = jolokia;
        this.queue = queue;
        this.request = request;
        this.selector = selector == null ? null : SelectorParser.parse(selector);
        this.atStart = counts();
        this.startMillis =
                atStart.isPresent() ? 0 : Advisories.brokerTime(lease).orElse(0);
    }

    private Optional<ActiveMqQueue> counts() throws JMSException {
        try {
            return jolokia.on(lease).queue(queue.getQueueName());
        } catch (Failure withoutJolokia) {
            return Optional.empty();
        }
    }

    @Override
    public @Nullable String selector() {
        return null;
    }

    @Override
    public long size(long enough) {
        return atStart.map(ActiveMqQueue::messages).orElse(UNKNOWN);
    }

    @Override
    public boolean selects(jakarta.jms.Message message) throws JMSException {
        if (selector == null) {
            return true;
        }
        NonCachedMessageEvaluationContext context = new NonCachedMessageEvaluationContext();
        context.setMessageReference((ActiveMQMessage) message);
        return selector.matches(context);
    }

    @Override
    public boolean arrivedLater(jakarta.jms.Message message) {
        return startMillis > 0 && ((ActiveMQMessage) message).getBrokerInTime() > startMillis;
    }

    @Override
    public boolean hasWaiting(long held) throws JMSException {
        Optional<ActiveMqQueue> now = counts();
        if (now.isEmpty()) {
            return held == 0 && new BrowsedBacklog(lease, queue, null).hasWaiting(held);
        }
        return now.get().waiting(held) > 0;
    }

    @Override
    public void requireBrowsedAll(long browsed) throws JMSException {
        long size = Math.min(size(0), counts().map(ActiveMqQueue::messages).orElse(UNKNOWN));
        if (size == UNKNOWN ? browsed == USUAL_BROWSE_LIMIT : browsed < size) {
            throw Failure.refused(
                    "the result " + (size == UNKNOWN ? "may be" : "is") + " partial: ActiveMQ let mqsh browse only "
                            + browsed + (size == UNKNOWN ? "" : " of the " + size) + " messages in " + request.from()
                            + ". Raise its maxBrowsePageSize or memory limit, or get at all of them with dump --take or move");
        }
        if (size == UNKNOWN && browsed > 0 && request.limit() == ReadRequest.UNLIMITED) {
            request.notices()
                    .accept(
                            "ActiveMQ may end a browse early, and without Jolokia (--api) mqsh cannot check that these were all");
        }
    }
}
