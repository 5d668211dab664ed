package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * Takes scheduled messages. It hands out the scheduler's copies, and removes a job when its copy is acknowledged. Until
 * then the job can still fall due, so a job that is about to is left alone. Only the lease's thread uses its state.
 */
final class JobReceiver implements JmsReceiver {
    private static final Duration IMMINENT = JobRemover.LEAST_NOTICE.plusSeconds(1);
    private static final Duration BETWEEN_LISTINGS = Duration.ofMillis(500);

    private final Lease lease;
    private final JobTarget target;
    private final ReadRequest request;
    private final Set<String> seen = new HashSet<>();
    private final Map<String, Deadline> dueInHand = new HashMap<>();
    private @Nullable JobBrowser browser;
    private @Nullable SchedulerJob next;
    private @Nullable JobRemover remover;
    private Deadline nextListing = Deadline.after(BETWEEN_LISTINGS);
    private long undated;
    private long imminent;

    JobReceiver(Lease lease, JobTarget target, ReadRequest request) throws JMSException {
        this.lease = lease;
        this.target = target;
        this.request = request;
        this.browser = target.jobs();
    }

    @Override
    public @Nullable Message poll(Duration wait) {
        Message message = lease.call(() -> next != null || advance(nextListing.passed()) ? handOut() : null);
        if (message == null) {
            new Cancellation().sleepOrThrow(wait);
        }
        return message;
    }

    boolean hasMore() throws JMSException {
        return next != null || advance(true);
    }

    /** Whether it has passed over a job that it may not take. */
    boolean leftSome() {
        return undated + imminent > 0;
    }

    /**
     * Finds the next job to take. A reader that waits for messages lists the jobs again; a reader of the backlog does
     * not.
     */
    private boolean advance(boolean mayListAgain) throws JMSException {
        if (browser == null && mayListAgain && request.span() != ReadRequest.Span.BACKLOG) {
            browser = target.jobs();
        }
        while (browser != null && next == null) {
            SchedulerJob job = browser.nextJob();
            if (job == null) {
                browser.close();
                browser = null;
                nextListing = Deadline.after(BETWEEN_LISTINGS);
            } else if (seen.add(job.id()) && mayTake(job)) {
                next = job;
            }
        }
        return next != null;
    }

    private boolean mayTake(SchedulerJob job) {
        if (job.due() == null && !(request.force() && request.options().has(DriverOption.SELECTOR))) {
            undated++;
            return false;
        }
        if (job.isDueWithin(IMMINENT)) {
            imminent++;
            return false;
        }
        return true;
    }

    private Message handOut() throws JMSException {
        SchedulerJob job = requireNonNull(next);
        // A pull only prints the message. A read of the backlog may be a move or a dump, which must keep all of it.
        if (!job.isTypeKnown() && request.span() == ReadRequest.Span.BACKLOG && !request.force()) {
            throw new RefusedException(
                    "ActiveMQ hides the JMSType of the scheduled message " + job.id()
                            + ", so taking it would lose any type that its sender set. It stays scheduled. If the sender sets no JMSType, or none is needed, add --force");
        }
        next = null;
        if (job.due() != null) {
            dueInHand.put(job.id(), job.due());
        }
        return job.message();
    }

    @Override
    public void acknowledge(List<Message> messages) throws JMSException {
        if (remover == null) {
            remover = target.remover();
        }
        long overtaken = 0;
        for (Message message : messages) {
            Deadline due = dueInHand.remove(message.getJMSMessageID());
            Duration dueIn = due == null ? JobRemover.LEAST_NOTICE : due.remaining();
            if (dueIn.compareTo(JobRemover.LEAST_NOTICE) < 0) {
                overtaken++;
            } else {
                remover.remove(message.getJMSMessageID(), dueIn);
            }
        }
        lease.ping(); // The URL may have made sends asynchronous.
        if (overtaken > 0) {
            throw new InDoubtException(
                    Words.messages(overtaken) + " fell due before mqsh could remove them from the scheduler, so "
                            + request.from() + " gets them too");
        }
    }

    @Override
    public void close() {
        if (browser != null) {
            browser.close();
        }
        if (undated > 0) {
            request.notices()
                    .accept(
                            "left " + Words.messages(undated)
                                    + " whose time ActiveMQ does not tell: redeliveries, and those that repeat, where taking one ends all its repeats. To take one, name it with --selector and add --force");
        }
        if (imminent > 0) {
            request.notices()
                    .accept("left " + Words.messages(imminent) + " that the broker is about to deliver to "
                            + request.from());
        }
    }
}
