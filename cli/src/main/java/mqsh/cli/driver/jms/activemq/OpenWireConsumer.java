package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import mqsh.cli.driver.jms.connection.Lease;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.SessionInfo;
import org.jspecify.annotations.Nullable;

/**
 * A consumer or browser that sends OpenWire commands directly. The client's own consumer does not suit mqsh: its
 * prefetch cannot be lowered, and closing it counts a failed delivery for every message that it handed out.
 */
final class OpenWireConsumer {
    /** Far above the numbers that the client gives to its own sessions. */
    private static final AtomicLong SESSIONS = new AtomicLong(1L << 48);

    private final Lease lease;
    private final ActiveMQConnection connection;
    private final SessionInfo session;
    private final ConsumerInfo info;
    private final BlockingQueue<MessageDispatch> inbox = new LinkedBlockingQueue<>();

    /** Call it on the lease's thread. */
    OpenWireConsumer(Lease lease, ActiveMQDestination destination, int prefetch, Consumer<ConsumerInfo> settings)
            throws JMSException {
        this.lease = lease;
        this.connection = lease.connection(ActiveMQConnection.class);
        this.session = new SessionInfo(connection.getConnectionInfo(), SESSIONS.incrementAndGet());
        this.info = new ConsumerInfo(new ConsumerId(session.getSessionId(), 1));
        info.setDestination(destination);
        info.setPrefetchSize(prefetch);
        info.setDispatchAsync(true);
        settings.accept(info);
        connection.addDispatcher(info.getConsumerId(), inbox::add);
        connection.asyncSendPacket(session);
        try {
            connection.syncSendPacket(info);
        } catch (JMSException e) {
            close();
            throw e;
        }
    }

    /** A browse ends with a dispatch that has no message. */
    @Nullable
    MessageDispatch poll(Duration wait) throws InterruptedException {
        return inbox.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
    }

    boolean isDrained() {
        return inbox.isEmpty();
    }

    /** This also makes the broker page in more of the queue, which otherwise only an acknowledgement does. */
    void setPrefetch(int messages) {
        ConsumerControl control = new ConsumerControl();
        control.setConsumerId(info.getConsumerId());
        control.setDestination(info.getDestination());
        // The broker takes the client's default values for "not set", and would apply the queue's policy instead.
        control.setPrefetch(messages == 100 || messages == 1000 ? messages + 1 : messages);
        lease.post(() -> connection.asyncSendPacket(control));
    }

    /**
     * Acknowledges runs of messages. A run must hold all that the broker sent from its first message to its last. Call it
     * on the lease's thread.
     *
     * <p>The broker syncs its journal for every message of an acknowledgement that asks for a response. So only the very
     * last message asks for one, and since the broker works in order, that response confirms all.
     */
    void acknowledge(List<List<ActiveMQMessage>> runs, ActiveMQMessage last) throws JMSException {
        for (List<ActiveMQMessage> run : runs) {
            MessageAck ack = ack(
                    run.get(run.size() - 1),
                    run.size() == 1 ? MessageAck.INDIVIDUAL_ACK_TYPE : MessageAck.STANDARD_ACK_TYPE,
                    run.size());
            ack.setFirstMessageId(run.get(0).getMessageId());
            connection.asyncSendPacket(ack);
        }
        connection.syncSendPacket(ack(last, MessageAck.INDIVIDUAL_ACK_TYPE, 1));
    }

    /** A wildcard can match the same message on two topics, so its id does not mark the start or the end of a run. */
    boolean canAcknowledgeRuns() {
        return !info.getDestination().isPattern() && !info.getDestination().isComposite();
    }

    /** For a browser. The acknowledgement removes nothing, and lets the broker send more. */
    void acknowledgeUpTo(ActiveMQMessage last, int count) {
        lease.post(() -> connection.asyncSendPacket(ack(last, MessageAck.STANDARD_ACK_TYPE, count)));
    }

    private MessageAck ack(ActiveMQMessage message, byte type, int count) {
        MessageAck ack = new MessageAck(message, type, count);
        ack.setConsumerId(info.getConsumerId());
        ack.setDestination(info.getDestination().isPattern() ? message.getDestination() : info.getDestination());
        return ack;
    }

    /**
     * Call it on the lease's thread. It reports that no message was delivered, so requeueing uses no delivery attempt.
     */
    void close() throws JMSException {
        RemoveInfo removal = session.createRemoveCommand();
        removal.setLastDeliveredSequenceId(RemoveInfo.LAST_DELIVERED_UNSET);
        connection.removeDispatcher(info.getConsumerId());
        connection.syncSendPacket(removal);
    }
}
