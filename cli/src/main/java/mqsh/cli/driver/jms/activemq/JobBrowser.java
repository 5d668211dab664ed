package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.filter.BooleanExpression;
import org.apache.activemq.filter.MessageEvaluationContext;
import org.apache.activemq.filter.NonCachedMessageEvaluationContext;
import org.jspecify.annotations.Nullable;

/** Shows the scheduled jobs of one destination that match a selector. With Jolokia, it checks that none was hidden. */
final class JobBrowser implements Browser {
    private final Lease lease;
    private final JolokiaAccess jolokia;
    private final ActiveMQDestination destination;
    private final @Nullable BooleanExpression selector;
    private final Map<String, String> unseen;
    private final boolean checked;
    private final Consumer<String> notices;
    private final JobCursor cursor;

    /** Call it on the lease's thread. */
    JobBrowser(
            Lease lease,
            JolokiaAccess jolokia,
            ActiveMQDestination destination,
            @Nullable BooleanExpression selector,
            boolean force,
            Consumer<String> notices)
            throws JMSException {
        this.lease = lease;
        this.jolokia = jolokia;
        this.destination = destination;
        this.selector = selector;
        this.notices = notices;
        Optional<Map<String, String>> listed = listed();
        this.checked = listed.isPresent();
        this.unseen = listed.orElseGet(HashMap::new);
        if (unseen.size() > ReadRequest.MAX_HELD && !force) {
            throw new RefusedException(
                    "the scheduler of " + lease.connector().name() + " holds " + Words.messages(unseen.size())
                            + ", and shows any only by copying all into the broker's memory. If there is room for that, add --force");
        }
        this.cursor = new JobCursor(lease);
    }

    private Optional<Map<String, String>> listed() throws JMSException {
        return jolokia.ask(lease, beans -> Optional.of(beans.scheduledJobs()));
    }

    @Override
    public jakarta.jms.@Nullable Message next() {
        SchedulerJob job = nextJob();
        return job == null ? null : job.message();
    }

    @Nullable
    SchedulerJob nextJob() {
        return lease.call(() -> {
            for (SchedulerJob job = cursor.next(); job != null; job = cursor.next()) {
                unseen.remove(job.id());
                if (job.destination().equals(destination) && isSelected(job)) {
                    if (!job.isTypeKnown()) {
                        notices.accept(
                                "ActiveMQ hides the JMSType of a scheduled message, so any type that its sender set is missing here");
                    }
                    return job;
                }
            }
            requireComplete();
            return null;
        });
    }

    private boolean isSelected(SchedulerJob job) throws JMSException {
        MessageEvaluationContext context = new NonCachedMessageEvaluationContext();
        context.setMessageReference(job.message());
        return selector == null || selector.matches(context);
    }

    /**
     * The scheduler's copy of a job expires at once if the job has waited for longer than the message's time to live.
     */
    private void requireComplete() throws JMSException {
        if (!checked) {
            notices.accept(
                    "ActiveMQ hides a scheduled message that has waited for longer than its time to live, and without Jolokia (--api) mqsh cannot check for those");
        }
        unseen.values().removeIf(name -> !name.isEmpty() && !name.equals(destination.getPhysicalName()));
        if (!unseen.isEmpty()) {
            listed().ifPresent(now -> unseen.keySet().retainAll(now.keySet()));
        }
        if (!unseen.isEmpty()) {
            throw new RefusedException(
                    "the result " + (unseen.containsValue("") ? "may be" : "is") + " partial: ActiveMQ does not show "
                            + Words.count(unseen.size(), "scheduled message")
                            + ", which happens once one has waited for longer than its time to live. It still delivers them when they are due");
        }
    }

    @Override
    public void close() {
        lease.post(cursor::close);
    }
}
