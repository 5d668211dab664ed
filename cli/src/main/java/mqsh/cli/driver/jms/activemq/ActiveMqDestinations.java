package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.ActiveMqNames;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.EnqueueCount;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.Destinations;
import mqsh.cli.driver.jms.JmsOutlet;
import mqsh.cli.driver.jms.JmsReadTarget;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Scheduling;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.selector.SelectorParser;
import org.jspecify.annotations.Nullable;

/** The broker creates any queue that it is asked about, so whether one exists is learned first. */
record ActiveMqDestinations(WebConsole console) implements Destinations {
    @Override
    public JmsOutlet toSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        requireOneQueue(lease, queue, request.create());
        Destination to = new Destination.Queue(queue);
        if (request.create() && !request.isDryRun() && request.options().has(DriverOption.DELAY)) {
            // A delayed message would make the queue only when it is due. A producer makes it now.
            lease.session().createProducer(new ActiveMQQueue(queue)).close();
        }
        if (Advisories.isTemporary(queue)) {
            DestinationFacts.TEMPORARY.require(to, request);
        }
        JolokiaBeans beans = DestinationFacts.matters(request)
                ? console.ask(lease, Optional::of).orElse(null)
                : null;
        // A composite queue confirms what it only forwards or filters out, and no setting shows that.
        return new JmsOutlet(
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
        return new ActiveMqInlet(lease, console, new ActiveMQQueue(queue), request, selector);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws JMSException {
        requireValid(subscription.selector());
        return new DurableInlet(lease, console, subscription);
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
                known = Json.texts(console.on(lease).destinations("Queue", "Name"), "Name");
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
