package mqsh.cli.driver.jms.activemq;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.io.IOException;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.support.Deadline;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.jspecify.annotations.Nullable;

/**
 * One listing of all the scheduler's jobs, which the broker copies to a temporary queue. The listing has no end marker,
 * so this sends a message of its own after it. Use it on the lease's thread.
 */
final class JobCursor implements AutoCloseable {
    private static final long QUIET_MILLIS = 10;

    private final Lease lease;
    private final Session session;
    private final TemporaryQueue copies;
    private final MessageConsumer consumer;
    private final MessageProducer producer;
    private boolean marked;
    private boolean ended;

    JobCursor(Lease lease) throws JMSException {
        this.lease = lease;
        this.session = lease.session();
        this.copies = session.createTemporaryQueue();
        this.consumer = session.createConsumer(copies);
        this.producer = session.createProducer(null);
        Message browse = command(session, ScheduledMessage.AMQ_SCHEDULER_ACTION_BROWSE);
        browse.setJMSReplyTo(copies);
        try {
            producer.send(management(), browse);
        } catch (JMSException e) {
            close();
            throw e;
        }
    }

    static Message command(Session session, String action) throws JMSException {
        Message command = session.createMessage();
        command.setStringProperty(ScheduledMessage.AMQ_SCHEDULER_ACTION, action);
        return command;
    }

    static ActiveMQTopic management() {
        return new ActiveMQTopic(ScheduledMessage.AMQ_SCHEDULER_MANAGEMENT_DESTINATION);
    }

    /** Returns null after the last job. */
    @Nullable
    SchedulerJob next() throws JMSException, IOException {
        for (Deadline deadline = lease.answerDeadline(); !ended; lease.requireConnected()) {
            if (consumer.receive(QUIET_MILLIS) instanceof ActiveMQMessage copy) {
                lease.madeProgress();
                ended = copy.getOriginalDestination() == null;
                if (!ended) {
                    return SchedulerJob.shownAs(copy);
                }
            } else if (!marked) {
                // The end marker waits until the copies are read, because they may have filled the broker's memory.
                marked = true;
                producer.send(copies, session.createMessage(), DeliveryMode.NON_PERSISTENT, 0, 0);
            } else if (deadline.passed()) {
                throw lease.noAnswer();
            }
        }
        return null;
    }

    @Override
    public void close() throws JMSException {
        producer.close();
        consumer.close();
        copies.delete();
    }
}
