package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.Browser;
import mqsh.cli.driver.jms.Lease;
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
 * A consumer or browser whose credit is given by hand; the client's own has a fixed window. Credit is in bytes, and the
 * broker sends a message while any is left.
 */
final class CoreConsumer {
    private static final int SMALLEST_MESSAGE = 100;
    private static final int MOST_CREDIT = 1024 * 1024;

    /** After so many messages, the smallest of them stands for those to come. */
    private static final int SAMPLE = 64;

    private static final long SLOWEST_BYTES_PER_SECOND = 100_000;

    private final Lease lease;
    private final ClientSession session;
    private final ClientConsumerInternal consumer;
    private final String queue;

    /** What was given and has not been read: it is at the broker, on its way, or in the client's buffer. */
    private long credit = 1;

    private long read;
    private int smallest = MOST_CREDIT;

    /** On the lease's thread. It may be sent one message at once. */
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

    /** Tops the credit up to about what so many more messages need, and at first to no more than that. */
    void allow(long messages) {
        long each = read < SAMPLE ? SMALLEST_MESSAGE : smallest;
        long wanted = messages == 0 ? 0 : Math.min(MOST_CREDIT, (messages - 1) * each + 1);
        if (wanted > 0 && credit <= wanted / 2) {
            give((int) (wanted - credit));
            credit = wanted;
        }
    }

    /** Takes back the credit that the broker has not used. */
    void revoke() {
        give(0);
        credit = 0;
    }

    private void give(int bytes) {
        ((ClientSessionInternal) session).getSessionContext().sendConsumerCredits(consumer, bytes);
    }

    /** The client's own wait ends with a round trip, so this one is on the monitor that it notifies. */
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

    /** Null only if the broker has nothing for this consumer now. */
    @Nullable
    ActiveMQMessage ask() throws Exception {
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
            give(size);
            lease.runLong(Duration.ofSeconds(core.getBodySize() / SLOWEST_BYTES_PER_SECOND), () -> readBody(message));
        }
        lease.madeHeadway();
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

    /** On the lease's thread. What was not acknowledged goes back for free. */
    void close() throws ActiveMQException {
        consumer.close();
    }
}
