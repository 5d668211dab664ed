package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.jms.JmsReceiver;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.apache.activemq.command.MessageDispatch;
import org.jspecify.annotations.Nullable;

/** The broker sends while a consumer holds fewer messages than its prefetch, so that is kept at what may be held. */
final class ActiveMqReceiver implements JmsReceiver {
    private static final Duration BETWEEN_PAGE_INS = Duration.ofSeconds(1);

    private final Lease lease;
    private final OpenWireConsumer consumer;
    private final Lease.@Nullable Step pageIn;
    private Deadline nextPageIn = Deadline.after(Duration.ZERO);
    private int prefetch = 1;
    private int wanted = 1;
    private boolean holds;
    private boolean heardSinceAsking;

    /**
     * For a consumer whose prefetch is 1.
     *
     * @param pageIn brings the rest of the queue before the selector, if there is one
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
            ask();
        }
    }

    @Override
    public jakarta.jms.@Nullable Message poll(Duration wait) throws InterruptedException {
        if (consumer.isDrained() && (wanted != prefetch || (holds && heardSinceAsking))) {
            ask();
        }
        MessageDispatch dispatch = consumer.poll(wait);
        if (dispatch != null) {
            heardSinceAsking = true;
            return (jakarta.jms.Message) dispatch.getMessage();
        }
        if (wait.compareTo(Cancellation.SLICE) >= 0) {
            heardSinceAsking = true;
            if (pageIn != null && nextPageIn.passed()) {
                lease.run(pageIn);
                nextPageIn = Deadline.after(BETWEEN_PAGE_INS);
            }
        }
        return null;
    }

    private void ask() {
        prefetch = wanted;
        heardSinceAsking = false;
        consumer.setPrefetch(prefetch);
    }

    @Override
    public void acknowledge(List<jakarta.jms.Message> messages) throws JMSException {
        consumer.acknowledgeEach(messages);
    }

    @Override
    public void close() throws JMSException {
        consumer.close();
    }
}
