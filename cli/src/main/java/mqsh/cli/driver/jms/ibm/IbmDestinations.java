package mqsh.cli.driver.jms.ibm;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Losses;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.Destinations;
import mqsh.cli.driver.jms.JmsDialect;
import mqsh.cli.driver.jms.JmsOutlet;
import mqsh.cli.driver.jms.JmsReadTarget;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.PlainSubscription;
import org.jspecify.annotations.Nullable;

/** Queues by IBM's URIs. A queue manager refuses what a queue cannot keep, so its commit is evidence of arrival. */
final class IbmDestinations implements Destinations, JmsDialect {
    @Override
    public JmsOutlet toSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        if (request.create() && !request.isDryRun()) {
            new CommandServer(lease).createQueue(queue);
        }
        Queue destination = queue(lease.session(), queue);
        return WithoutRfh2.isAskedBy(queue)
                ? new JmsOutlet(
                        destination,
                        new WithoutRfh2(new Losses(lease.connector().name(), request)),
                        null)
                : JmsOutlet.of(destination);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        String name = request.from().name();
        if (request.options().has(DriverOption.CREATE)) {
            new CommandServer(lease).createQueue(name);
        }
        return new IbmInlet(lease, queue(lease.session(), name), selector, localName(name));
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws JMSException {
        return new PlainSubscription(
                lease, topic(lease.session(), request.from().name()), subscription);
    }

    @Override
    public Queue queue(Session session, String name) throws JMSException {
        return session.createQueue(uri(name));
    }

    /** IBM writes {@code queue://QMGR/NAME?options}, of which DEST keeps what follows the two slashes. */
    static String uri(String name) {
        return (name.contains("/") ? "queue://" : "queue:///") + name;
    }

    /** Without the queue manager and the options. */
    static String localName(String name) {
        return name.replaceFirst("\\?.*", "").replaceFirst("^[^/]*/", "");
    }
}
