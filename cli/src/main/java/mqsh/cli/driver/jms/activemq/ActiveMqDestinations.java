package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.jms.vendor.Scheduling;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.selector.SelectorParser;
import org.jspecify.annotations.Nullable;

/**
 * Opens ActiveMQ's queues. The broker creates any queue that a client uses, so this first checks that the queue exists.
 */
record ActiveMqDestinations(JolokiaAccess jolokia) implements Destinations {
    @Override
    public JmsSendTarget toSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        requireOneQueue(lease, queue, request.create());
        Destination to = new Destination.Queue(queue);
        if (request.create() && !request.isDryRun() && request.options().has(DriverOption.DELAY)) {
            // A delayed message would create the queue only when it is due. Opening a producer creates it now.
            lease.session().createProducer(new ActiveMQQueue(queue)).close();
        }
        if (Advisories.isTemporary(queue)) {
            DestinationFacts.TEMPORARY.require(to, request);
        }
        JolokiaBeans beans = DestinationFacts.matters(request)
                ? jolokia.ask(lease, Optional::of).orElse(null)
                : null;
        // A composite queue confirms messages that it forwards or filters out, and only its enqueue count shows that.
        return new JmsSendTarget(
                lease.session().createQueue(queue),
                message -> {},
                beans == null
                        ? null
                        : new EnqueueCount(
                                to,
                                () -> beans.queue(queue)
                                        .map(ActiveMqQueue::enqueued)
                                        .orElse(0L)));
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        String queue = request.from().name();
        requireValid(selector);
        requireOneQueue(lease, queue, request.options().has(DriverOption.CREATE));
        if (Advisories.isTemporary(queue)) {
            throw new NotFoundException(
                    request.from() + " is temporary, and only the connection that made it can read it");
        }
        return new ActiveMqQueueTarget(lease, jolokia, new ActiveMQQueue(queue), request, selector);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws JMSException {
        requireValid(subscription.selector());
        return new ActiveMqSubscriptionTarget(lease, jolokia, subscription);
    }

    @Override
    public List<Subscription> definedSubscriptions(ConnectionPool pool, String topic) {
        return pool.use(SubscriptionQuery::ask);
    }

    @Override
    public Scheduling scheduling() {
        return new JobScheduler(this);
    }

    private static void requireValid(@Nullable String selector) throws JMSException {
        if (selector != null) {
            SelectorParser.parse(selector);
        }
    }

    void requireOneQueue(Lease lease, String queue, boolean create) throws JMSException {
        ActiveMqNames.requireOneQueue(queue);
        if (create) {
            return;
        }
        Collection<String> known = Advisories.queuesUpTo(lease, queue).orElse(null);
        if (known == null && Advisories.isTemporary(queue)) {
            return;
        }
        if (known == null) {
            try {
                known = Json.texts(jolokia.beans(lease).destinations("Queue", "Name"), "Name");
            } catch (Failure failure) {
                lease.requireConnected();
                throw new RefusedException("cannot tell whether queue '" + queue + "' exists on "
                                + lease.connector().name()
                                + ", which would create it: the broker sends no advisories, and "
                                + failure.getMessage())
                        .and("To go ahead, add --create");
            }
        }
        if (!known.contains(queue)) {
            throw lease.connector().missingQueue(queue, known);
        }
    }
}
