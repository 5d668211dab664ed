package mqsh.cli.driver.jms.plain;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import org.jspecify.annotations.Nullable;

/** Receives one message at a time, because a commit acknowledges everything that the session has received. */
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
