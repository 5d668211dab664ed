package mqsh.cli.driver.jms.plain;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;

/** A durable subscription that is read with the JMS API alone, which can neither count nor browse its messages. */
public record PlainSubscriptionTarget(Lease lease, Topic topic, Destinations.Subscription subscription)
        implements JmsReadTarget {
    @Override
    public JmsReceiver receive() throws JMSException {
        Session session = lease.newSession(Session.SESSION_TRANSACTED);
        return new TransactedReceiver(
                lease,
                session,
                session.createDurableSubscriber(topic, subscription.id().name(), subscription.selector(), false));
    }

    @Override
    public boolean acknowledgesEach() {
        return false;
    }

    /** No limit is assumed, because republishing a message would also send it to the topic's other subscribers. */
    @Override
    public AllowedAttempts usualAttempts() {
        return AllowedAttempts.UNLIMITED;
    }

    @Override
    public OptionalLong depth(long enough) {
        return OptionalLong.empty();
    }

    @Override
    public OptionalLong waiting(Set<Object> held) {
        lease.ping();
        return OptionalLong.empty();
    }
}
