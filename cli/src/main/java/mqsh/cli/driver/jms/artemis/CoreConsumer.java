package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.core.client.impl.ClientConsumerInternal;
import org.apache.activemq.artemis.core.client.impl.ClientMessageInternal;
import org.apache.activemq.artemis.core.client.impl.ClientSessionInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.jms.client.JMSExceptionHelper;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/**
 * A consumer or browser whose credit mqsh grants itself, because the client's own window is fixed. Credit is counted in
 * bytes, and the broker sends another message while any credit is left.
 */
final class CoreConsumer {
    private static final int SMALLEST_MESSAGE = 100;
    private static final int MOST_CREDIT = 1024 * 1024;

    /** After this many messages, the size of the smallest is the estimate for those to come. */
    private static final int SAMPLE = 64;

    private static final long SLOWEST_BYTES_PER_SECOND = 100_000;

    private final Lease lease;
    private final ClientSession session;
    private final ClientConsumerInternal consumer;
    private final String queue;

    /**
     * The credit for bytes that have not been read yet: it is unused, or the bytes are in transit or in the client's
     * buffer.
     */
    private long credit = 1;

    private long read;
    private int smallest = MOST_CREDIT;

    /** Call it on the lease's thread. The broker may send one message at once. */
    CoreConsumer(
            Lease lease,
            ClientSession session,
            ArtemisQueue queue,
            @Nullable String selector,
            int priority,
            boolean browses)
            throws JMSException {
        this.lease = lease;
        this.session = session;
        this.queue = queue.name();
        try {
            this.consumer = (ClientConsumerInternal) session.createConsumer(
                    SimpleString.of(queue.address() + "::" + queue.name()),
                    SimpleString.of(SelectorTranslator.convertToActiveMQFilterString(selector)),
                    priority,
                    (int) credit,
                    -1,
                    browses);
            consumer.setManualFlowMessageHandler(null);
        } catch (ActiveMQException e) {
            throw JMSExceptionHelper.convertFromActiveMQException(e);
        }
    }

    /**
     * Raises the credit to about what this many more messages need. Until their size is known, it assumes the smallest.
     */
    void allow(long messages) {
        long each = read < SAMPLE ? SMALLEST_MESSAGE : smallest;
        long wanted = messages == 0 ? 0 : Math.min(MOST_CREDIT, (messages - 1) * each + 1);
        if (wanted > 0 && credit <= wanted / 2) {
            sendCredit((int) (wanted - credit));
            credit = wanted;
        }
    }

    /** Takes back the credit that the broker has not used. */
    void revoke() {
        sendCredit(0);
        credit = 0;
    }

    private void sendCredit(int bytes) {
        ((ClientSessionInternal) session).getSessionContext().sendConsumerCredits(consumer, bytes);
    }

    /** Waits on the monitor that the client notifies, because the client's own timed receive ends with a round trip. */
    @SuppressWarnings("WaitNotInLoop")
    @Nullable
    ActiveMQMessage poll(Duration wait) throws Exception {
        synchronized (consumer) {
            if (consumer.getBufferSize() == 0) {
                TimeUnit.NANOSECONDS.timedWait(consumer, wait.toNanos());
            }
        }
        return consumer.getBufferSize() == 0 ? null : decode(consumer.receiveImmediate());
    }

    /** Returns null only if the broker has no message for this consumer now. */
    @Nullable
    ActiveMQMessage receiveNow() throws Exception {
        return decode(
                consumer.getBufferSize() > 0 ? consumer.receiveImmediate() : lease.call(consumer::receiveImmediate));
    }

    private @Nullable ActiveMQMessage decode(@Nullable ClientMessage core) throws Exception {
        if (core == null) {
            lease.requireConnected();
            return null;
        }
        ActiveMQMessage message = ActiveMQMessage.createMessage(core, session);
        int size = ((ClientMessageInternal) core).getFlowControlSize();
        read++;
        if (!core.isLargeMessage() || ((ClientMessageInternal) core).isOriginallyRegular()) {
            credit -= size;
            smallest = Math.max(SMALLEST_MESSAGE, Math.min(smallest, size));
            readBody(message);
        } else {
            // Its body follows in chunks, whose credit the client returns by itself.
            sendCredit(size);
            lease.runLong(Duration.ofSeconds(core.getBodySize() / SLOWEST_BYTES_PER_SECOND), () -> readBody(message));
        }
        lease.madeProgress();
        return message;
    }

    private void readBody(ActiveMQMessage message) throws ActiveMQException {
        try {
            message.doBeforeReceive();
        } catch (IndexOutOfBoundsException | IllegalArgumentException | NegativeArraySizeException e) {
            lease.requireConnected();
            throw Browser.undecodable(read, "queue '" + queue + "'");
        }
    }

    /** Call it on the lease's thread. Unacknowledged messages are requeued, and use no delivery attempt. */
    void close() throws ActiveMQException {
        consumer.close();
    }
}
