package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.util.function.LongConsumer;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * Browses an Artemis queue, including its paged messages. It shows neither scheduled messages nor those that consumers
 * hold.
 */
final class CoreBrowser implements Browser {
    static final int BULK = 10_000;

    private final Lease lease;
    private final CoreConsumer consumer;
    private final int ahead;
    private final LongConsumer atEnd;
    private long browsed;

    /**
     * Call it on the lease's thread.
     *
     * @param atEnd is called after the last message, with the number of messages
     */
    CoreBrowser(Lease lease, ArtemisQueue queue, @Nullable String selector, int ahead, LongConsumer atEnd)
            throws JMSException {
        this.lease = lease;
        this.consumer = new CoreConsumer(lease, CoreManagement.core(lease.session()), queue, selector, 0, true);
        this.ahead = ahead;
        this.atEnd = atEnd;
    }

    @Override
    public @Nullable ActiveMQMessage next() throws Exception {
        while (true) {
            consumer.allow(ahead);
            ActiveMQMessage message = consumer.receiveNow();
            if (message == null) {
                atEnd.accept(browsed);
                return null;
            }
            browsed++;
            // The broker sends a browser expired messages too, so they are skipped here.
            long expiry = HiddenExpiry.of(message);
            if (expiry == 0 || expiry > System.currentTimeMillis()) {
                return message;
            }
        }
    }

    @Override
    public void close() {
        lease.post(consumer::close);
    }
}
