package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.Attempts;

/** A durable subscription by the JMS API alone, which can neither count nor show its messages. */
public record PlainSubscription(Lease lease, Topic topic, Destinations.Subscription subscription)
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

    /** A worn message could not be published anew without reaching the topic's other subscribers. */
    @Override
    public Attempts usualAttempts() {
        return Attempts.UNLIMITED;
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
