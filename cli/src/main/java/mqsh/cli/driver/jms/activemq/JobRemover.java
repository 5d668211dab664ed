package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.support.Deadline;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQTopic;

/**
 * Removes jobs by their ids. KahaDB does that while it iterates over its index. If the job is the earliest of all and the last
 * of its page, that fails, and the broker does not start again. So a job of our own, which leaves by falling due, is kept ahead
 * of the one that is removed. It is used on the lease's thread.
 */
final class JobRemover {
    /** Every login may write to the advisory topics, and no application reads this one. */
    private static final String GUARDS = AdvisorySupport.ADVISORY_TOPIC_PREFIX + "mqsh";

    /** A broker would have to stall for most of this to lose the guard before the removal. */
    private static final Duration LONGEST_GUARD = Duration.ofSeconds(15);

    /** The scheduler rounds times up by half a second, so a job that is due sooner may not be behind its guard. */
    static final Duration LEAST_NOTICE = Duration.ofSeconds(2);

    private final Lease lease;
    private final Session session;
    private final MessageProducer producer;
    private final boolean onDisk;
    private Deadline guardDue = Deadline.after(Duration.ZERO);

    JobRemover(Lease lease, WebConsole console) throws JMSException {
        this.lease = lease;
        this.session = lease.session();
        this.producer = lease.own(session.createProducer(null));
        this.onDisk =
                console.ask(lease, beans -> Optional.of(beans.isPersistent())).orElse(true);
    }

    /** @param dueIn at least {@link #LEAST_NOTICE} */
    void remove(String job, Duration dueIn) throws JMSException {
        if (onDisk) {
            guard(Collections.min(List.of(LONGEST_GUARD, dueIn.dividedBy(2))));
        }
        Message removal = JobPass.order(session, ScheduledMessage.AMQ_SCHEDULER_ACTION_REMOVE);
        removal.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_ID, job);
        producer.send(JobPass.management(), removal);
        lease.madeHeadway();
    }

    /** The last one serves while it has between three quarters of that time and all of it left. */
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
