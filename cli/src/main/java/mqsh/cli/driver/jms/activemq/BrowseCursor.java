package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.MessageDispatch;
import org.jspecify.annotations.Nullable;

/**
 * One queue browser at the broker. It also shows the messages that consumers hold, and may end early without saying so.
 */
final class BrowseCursor implements Browser {
    static final int BULK = 500;

    /** The default {@code maxBrowsePageSize}, which applies once a queue has any policy. */
    private static final int USUAL_LIMIT = 400;

    /** Less than any memory limit at which a broker stops paging in. */
    private static final long SMALL_BYTES = 600 * 1024;

    private final Lease lease;
    private final OpenWireConsumer consumer;
    private final int ahead;
    private long browsed;
    private long bytes;
    private int unacknowledged;
    private jakarta.jms.@Nullable Message last;

    /** Call it on the lease's thread. */
    BrowseCursor(Lease lease, ActiveMQQueue queue, @Nullable String selector, int ahead) throws JMSException {
        this.lease = lease;
        this.ahead = ahead;
        this.consumer = new OpenWireConsumer(lease, queue, ahead, info -> {
            info.setBrowser(true);
            info.setSelector(selector);
        });
    }

    @Override
    public @Nullable ActiveMQMessage next() throws InterruptedException {
        ActiveMQMessage message = advance();
        while (message != null && message.getExpiration() > 0 && message.getExpiration() < message.getBrokerOutTime()) {
            message = advance();
        }
        return message;
    }

    private @Nullable ActiveMQMessage advance() throws InterruptedException {
        if (last instanceof ActiveMQMessage shown && unacknowledged > ahead / 2) {
            consumer.acknowledgeUpTo(shown, unacknowledged);
            unacknowledged = 0;
        }
        ActiveMQMessage message = (ActiveMQMessage) await().getMessage();
        if (message != null) {
            last = message;
            browsed++;
            unacknowledged++;
            bytes += message.getSize();
        }
        return message;
    }

    private MessageDispatch await() throws InterruptedException {
        for (Deadline deadline = lease.answerDeadline(); !deadline.passed(); lease.requireConnected()) {
            MessageDispatch dispatch = consumer.poll(Cancellation.SLICE);
            if (dispatch != null) {
                lease.madeProgress();
                return dispatch;
            }
        }
        throw lease.noAnswer();
    }

    long browsed() {
        return browsed;
    }

    boolean stoppedAtUsualLimit() {
        return browsed == USUAL_LIMIT;
    }

    /** After the last message: whether the browse was too short for any of the broker's limits to have cut it off. */
    boolean wasShort() {
        return !stoppedAtUsualLimit() && bytes < SMALL_BYTES;
    }

    @Override
    public void close() {
        lease.post(consumer::close);
    }
}
