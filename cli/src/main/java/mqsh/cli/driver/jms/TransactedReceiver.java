package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A commit covers all that was received, so only one message is out at a time. */
final class TransactedReceiver implements JmsReceiver {
    private final Lease lease;
    private final Session session;
    private final MessageConsumer consumer;
    private boolean mayReceive;

    TransactedReceiver(Lease lease, Session session, MessageConsumer consumer) {
        this.lease = lease;
        this.session = session;
        this.consumer = consumer;
    }

    @Override
    public void allow(long more, long held) {
        mayReceive = more > 0 && held == 0;
    }

    @Override
    public jakarta.jms.@Nullable Message poll(Duration wait) {
        return mayReceive ? lease.call(() -> consumer.receive(Math.max(1, wait.toMillis()))) : null;
    }

    @Override
    public void acknowledge(List<jakarta.jms.Message> messages) throws JMSException {
        session.commit();
    }

    @Override
    public void close() throws JMSException {
        consumer.close();
    }
}
