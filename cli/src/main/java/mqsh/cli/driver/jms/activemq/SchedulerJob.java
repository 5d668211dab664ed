package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * A message in the scheduler. The scheduler shows only a copy, in which it has overwritten the id, type and delivery
 * mode.
 *
 * @param message the original as far as it can be restored, with the job's id as its JMSMessageID
 * @param due by this machine's monotonic clock; null where it cannot be worked out, as for one that repeats
 */
record SchedulerJob(ActiveMQMessage message, @Nullable Deadline due) {
    /** How late the scheduler may deliver a job. */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    static SchedulerJob shownAs(ActiveMQMessage copy) throws JMSException, IOException {
        copy.setReadOnlyProperties(false);
        copy.setJMSMessageID(copy.getStringProperty(ScheduledMessage.AMQ_SCHEDULED_ID));
        copy.removeProperty(ScheduledMessage.AMQ_SCHEDULED_ID);
        copy.setDestination(copy.getOriginalDestination());
        copy.setOriginalDestination(null);
        String type = requireNonNullElse(copy.getStringProperty(JobScheduler.TYPE), "");
        copy.setType(type.isEmpty() ? null : type);
        copy.setPersistent(true);
        long now = copy.getBrokerOutTime();
        long sent = copy.getTimestamp();
        if (copy.getExpiration() > 0 && sent > 0) {
            // Its time to live starts again when it is due.
            copy.setExpiration(Math.min(now, System.currentTimeMillis()) + copy.getExpiration() - sent);
        }
        boolean repeats = number(copy, ScheduledMessage.AMQ_SCHEDULED_REPEAT) != 0
                || !requireNonNullElse(copy.getStringProperty(ScheduledMessage.AMQ_SCHEDULED_CRON), "")
                        .isEmpty();
        long delay = number(copy, ScheduledMessage.AMQ_SCHEDULED_DELAY);
        long due = sent + (delay > 0 ? delay : number(copy, ScheduledMessage.AMQ_SCHEDULED_PERIOD));
        // The broker's own redeliveries count from a later time than the timestamp.
        if (repeats || copy.isRedelivered() || due + ROUNDING.toMillis() < now) {
            return new SchedulerJob(copy, null);
        }
        copy.setStringProperty(ScheduleHeaders.DUE, Instant.ofEpochMilli(due).toString());
        return new SchedulerJob(
                copy, Deadline.after(Duration.ofMillis(Math.min(due - now, Durations.FOREVER.toMillis()))));
    }

    private static long number(ActiveMQMessage message, String property) throws JMSException {
        return message.propertyExists(property) ? message.getLongProperty(property) : 0;
    }

    /** Whether the message's JMSType, or that it has none, is known. That is so only if mqsh sent it. */
    boolean isTypeKnown() throws JMSException {
        return message.propertyExists(JobScheduler.TYPE);
    }

    String id() {
        return message.getJMSMessageID();
    }

    ActiveMQDestination destination() {
        return message.getDestination();
    }

    boolean isDueWithin(Duration time) {
        return due != null && due.remaining().compareTo(time) < 0;
    }
}
