package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.Scheduling;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import org.apache.activemq.ScheduledMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.selector.SelectorParser;
import org.jspecify.annotations.Nullable;

/** The broker's scheduler, which is off unless {@code schedulerSupport} is set. Without it, a delay is ignored. */
record JobScheduler(ActiveMqDestinations destinations) implements Scheduling {
    /** The property that holds a copy of JMSType, which the scheduler overwrites when it shows a job. Empty for no type. */
    static final String TYPE = "mqsh_scheduled_type";

    private static final String HAS_SCHEDULER = "has a scheduler";
    private static final long PROBE_DUE_MILLIS = 2_000;

    @Override
    public void prepare(Lease lease, MessageProducer producer, Duration delay) throws JMSException {
        require(lease, ", and would deliver the message at once");
    }

    @Override
    public void mark(Message message, Duration delay) throws JMSException {
        // The broker takes a message that has a job id for one that has already fallen due.
        try {
            ((ActiveMQMessage) message).removeProperty(ScheduledMessage.AMQ_SCHEDULED_ID);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        message.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, delay.toMillis());
    }

    @Override
    public void complete(Message message) throws JMSException {
        for (String header : ScheduleHeaders.HEADERS) {
            if (message.propertyExists(header)) {
                message.setStringProperty(TYPE, requireNonNullElse(message.getJMSType(), ""));
            }
        }
    }

    @Override
    public boolean restartsTimeToLive() {
        return true;
    }

    @Override
    public JmsReadTarget toRead(
            Lease lease,
            ReadRequest request,
            Destinations.@Nullable Subscription subscription,
            @Nullable String selector)
            throws JMSException {
        if (subscription != null) {
            throw new UsageException(
                    "on ActiveMQ a scheduled message belongs to its topic, and to no subscription yet. Leave out --durable");
        }
        String name = request.from().name();
        boolean queued = request.from().holdsMessages();
        if (queued) {
            destinations.requireOneQueue(lease, name, request.options().has(DriverOption.CREATE));
        }
        require(lease, ", so no message is ever scheduled there");
        return new JobTarget(
                lease,
                destinations.jolokia(),
                queued ? new ActiveMQQueue(name) : new ActiveMQTopic(name),
                request,
                selector == null ? null : SelectorParser.parse(selector));
    }

    private void require(Lease lease, String consequence) throws JMSException {
        if (lease.connectionFlags().contains(HAS_SCHEDULER)) {
            return;
        }
        Optional<Boolean> told = destinations.jolokia().ask(lease, beans -> Optional.of(beans.hasScheduler()));
        if (!(told.isPresent() ? told.get() : delaysTestMessage(lease))) {
            throw new UnsupportedException(lease.connector().name() + " has no scheduler" + consequence
                    + ". Set schedulerSupport=\"true\" on its <broker>");
        }
        lease.connectionFlags().add(HAS_SCHEDULER);
    }

    /**
     * Tests for a scheduler with a delayed message to a temporary queue. A scheduler either lets a later message
     * overtake it, or removes its delay property.
     */
    private static boolean delaysTestMessage(Lease lease) throws JMSException {
        Session session = lease.session();
        TemporaryQueue queue = session.createTemporaryQueue();
        boolean held;
        try (MessageConsumer consumer = session.createConsumer(queue);
                MessageProducer producer = session.createProducer(queue)) {
            Message probe = session.createMessage();
            probe.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, 1);
            producer.send(probe);
            producer.send(session.createMessage());
            Message first = consumer.receive(lease.answerDeadline().remaining().toMillis());
            if (first == null) {
                throw lease.noAnswer();
            }
            held = !first.propertyExists(ScheduledMessage.AMQ_SCHEDULED_DELAY);
            // Wait for the second message, or the broker would log that the job's queue is gone.
            consumer.receive(PROBE_DUE_MILLIS);
        }
        queue.delete();
        return held;
    }
}
