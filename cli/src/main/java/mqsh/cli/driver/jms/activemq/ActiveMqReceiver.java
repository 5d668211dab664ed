package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.jspecify.annotations.Nullable;

/**
 * Receives from ActiveMQ. The broker sends until a consumer holds as many unacknowledged messages as its prefetch, so
 * this keeps changing the prefetch to what the command may hold.
 */
final class ActiveMqReceiver implements JmsReceiver {
    private static final Duration BETWEEN_PAGE_INS = Duration.ofSeconds(1);

    /**
     * Each acknowledgement wakes the queue's dispatcher, which then reads one page of 200 messages from the store. One for
     * every message wastes the broker's time, and one for more than a page would let the consumer run dry.
     */
    private static final int LONGEST_RUN = 128;

    private final Lease lease;
    private final OpenWireConsumer consumer;
    private final Lease.@Nullable Step pageIn;

    /** The order in which the broker sent the messages that are not acknowledged yet, counted from 1. */
    private final Map<MessageId, Long> positions = Collections.synchronizedMap(new IdentityHashMap<>());

    private long received;
    private Deadline nextPageIn = Deadline.after(Duration.ZERO);
    private int prefetch = 1;
    private int wanted = 1;
    private boolean holds;
    private boolean receivedSincePrefetch;

    /**
     * The consumer must have been opened with a prefetch of 1.
     *
     * @param pageIn pages in the rest of the queue for the selector; null without a selector
     */
    ActiveMqReceiver(Lease lease, OpenWireConsumer consumer, Lease.@Nullable Step pageIn) {
        this.lease = lease;
        this.consumer = consumer;
        this.pageIn = pageIn;
    }

    @Override
    public void allow(long more, long held) {
        wanted = (int) (more + held);
        holds = held > 0;
        if (wanted < prefetch || wanted >= 2L * prefetch) {
            sendPrefetch();
        }
    }

    @Override
    public jakarta.jms.@Nullable Message poll(Duration wait) throws InterruptedException {
        if (consumer.isDrained() && (wanted != prefetch || (holds && receivedSincePrefetch))) {
            sendPrefetch();
        }
        MessageDispatch dispatch = consumer.poll(wait);
        if (dispatch != null) {
            receivedSincePrefetch = true;
            ActiveMQMessage message = (ActiveMQMessage) dispatch.getMessage();
            if (message != null) {
                positions.put(message.getMessageId(), ++received);
            }
            return message;
        }
        if (wait.compareTo(Cancellation.SLICE) >= 0) {
            receivedSincePrefetch = true;
            if (pageIn != null && nextPageIn.passed()) {
                lease.run(pageIn);
                nextPageIn = Deadline.after(BETWEEN_PAGE_INS);
            }
        }
        return null;
    }

    private void sendPrefetch() {
        prefetch = wanted;
        receivedSincePrefetch = false;
        consumer.setPrefetch(prefetch);
    }

    @Override
    public void acknowledge(List<jakarta.jms.Message> messages) throws JMSException {
        List<ActiveMQMessage> all =
                messages.stream().map(ActiveMQMessage.class::cast).toList();
        ActiveMQMessage last = all.get(all.size() - 1);
        positions.remove(last.getMessageId());
        consumer.acknowledge(runsOf(all.subList(0, all.size() - 1)), last);
    }

    /** Groups the messages that the broker sent one after another, so that no run spans a message that is to stay. */
    private List<List<ActiveMQMessage>> runsOf(List<ActiveMQMessage> messages) {
        List<List<ActiveMQMessage>> runs = new ArrayList<>();
        int longest = consumer.canAcknowledgeRuns() ? LONGEST_RUN : 1;
        long previous = -1;
        for (ActiveMQMessage message : messages) {
            long position = requireNonNull(positions.remove(message.getMessageId()));
            if (position != previous + 1 || runs.get(runs.size() - 1).size() == longest) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(message);
            previous = position;
        }
        return runs;
    }

    @Override
    public void close() throws JMSException {
        consumer.close();
    }
}
