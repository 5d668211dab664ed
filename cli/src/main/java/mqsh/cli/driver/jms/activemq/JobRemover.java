package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.support.Deadline;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQTopic;

/**
 * Removes jobs by their ids. Use it on the lease's thread. KahaDB damages its index when it removes the earliest job
 * and that job is the last of its index page, and the broker then does not start again. So an empty guard job, which
 * later falls due by itself, is always scheduled before the job that is removed.
 */
final class JobRemover {
    /** Every login may write to the advisory topics, and no application reads this one. */
    private static final String GUARDS = AdvisorySupport.ADVISORY_TOPIC_PREFIX + "mqsh";

    /** The guard falls due before the removal only if the broker stalls for most of this time. */
    private static final Duration LONGEST_GUARD = Duration.ofSeconds(15);

    /** The scheduler rounds times up by half a second, so a job that is due sooner may not be behind its guard. */
    static final Duration LEAST_NOTICE = Duration.ofSeconds(2);

    private final Lease lease;
    private final Session session;
    private final MessageProducer producer;
    private final boolean onDisk;
    private Deadline guardDue = Deadline.after(Duration.ZERO);

    JobRemover(Lease lease, JolokiaAccess jolokia) throws JMSException {
        this.lease = lease;
        this.session = lease.session();
        this.producer = lease.own(session.createProducer(null));
        this.onDisk =
                jolokia.ask(lease, beans -> Optional.of(beans.isPersistent())).orElse(true);
    }

    /** @param dueIn at least {@link #LEAST_NOTICE} */
    void remove(String job, Duration dueIn) throws JMSException {
        if (onDisk) {
            guard(Collections.min(List.of(LONGEST_GUARD, dueIn.dividedBy(2))));
        }
        Message removal = JobCursor.command(session, ScheduledMessage.AMQ_SCHEDULER_ACTION_REMOVE);
        removal.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_ID, job);
        producer.send(JobCursor.management(), removal);
        lease.madeProgress();
    }

    /** Schedules a guard job, unless the previous one is due in between three quarters of this delay and all of it. */
    private void guard(Duration delay) throws JMSException {
        Duration left = guardDue.remaining();
        if (left.compareTo(delay) > 0 || left.compareTo(delay.multipliedBy(3).dividedBy(4)) < 0) {
            Message guard = session.createMessage();
            guard.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, delay.toMillis());
            guardDue = Deadline.after(delay);
            producer.send(new ActiveMQTopic(GUARDS), guard);
        }
    }
}
