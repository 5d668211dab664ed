package mqsh.cli.driver.jms.ibm;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.JmsDialect;
import mqsh.cli.driver.jms.plain.PlainSubscriptionTarget;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.publishing.LossGuard;
import org.jspecify.annotations.Nullable;

/** Opens queues by IBM's URIs. A queue manager refuses any message that it cannot keep, so a commit proves arrival. */
final class IbmDestinations implements Destinations, JmsDialect {
    @Override
    public JmsSendTarget toSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        if (request.create() && !request.isDryRun()) {
            new CommandServer(lease).createQueue(queue);
        }
        Queue destination = queue(lease.session(), queue);
        return WithoutRfh2.isAskedBy(queue)
                ? new JmsSendTarget(
                        destination,
                        new WithoutRfh2(new LossGuard(lease.connector().name(), request)),
                        null)
                : JmsSendTarget.of(destination);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws JMSException {
        String name = request.from().name();
        if (request.options().has(DriverOption.CREATE)) {
            new CommandServer(lease).createQueue(name);
        }
        return new IbmQueueTarget(lease, queue(lease.session(), name), selector, localName(name));
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws JMSException {
        return new PlainSubscriptionTarget(
                lease, topic(lease.session(), request.from().name()), subscription);
    }

    @Override
    public Queue queue(Session session, String name) throws JMSException {
        return session.createQueue(uri(name));
    }

    /** IBM's URI is {@code queue://QMGR/NAME?options}. mqsh's name for the queue is the part after the two slashes. */
    static String uri(String name) {
        return (name.contains("/") ? "queue://" : "queue:///") + name;
    }

    /** The queue's name without the queue manager and the options. */
    static String localName(String name) {
        return name.replaceFirst("\\?.*", "").replaceFirst("^[^/]*/", "");
    }
}
