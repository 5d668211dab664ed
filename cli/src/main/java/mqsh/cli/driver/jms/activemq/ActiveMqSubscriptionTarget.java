package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import org.apache.activemq.command.ActiveMQTopic;

/**
 * A durable subscription on ActiveMQ. It cannot be browsed, so {@code peek} receives its messages and requeues them.
 */
record ActiveMqSubscriptionTarget(Lease lease, JolokiaAccess jolokia, Destinations.Subscription subscription)
        implements JmsReadTarget {
    @Override
    public JmsReceiver receive() throws JMSException {
        OpenWireConsumer consumer = new OpenWireConsumer(lease, new ActiveMQTopic(subscription.topic()), 1, info -> {
            info.setClientId(subscription.id().clientId());
            info.setSubscriptionName(subscription.id().name());
            info.setSelector(subscription.selector());
            info.setNoLocal(subscription.noLocal());
        });
        return new ActiveMqReceiver(lease, consumer, null);
    }

    @Override
    public AllowedAttempts usualAttempts() {
        return ActiveMqQueueTarget.ATTEMPTS;
    }

    @Override
    public OptionalLong depth(long enough) throws JMSException {
        return jolokia
                .ask(
                        lease,
                        beans -> ActiveMqTopics.listed(beans).getOrDefault(subscription.topic(), List.of()).stream()
                                .filter(subscriber -> subscriber.is(subscription.id()))
                                .findFirst())
                .stream()
                .mapToLong(TopicAdmin.Subscriber::messages)
                .findFirst();
    }

    @Override
    public OptionalLong waiting(Set<Object> held) throws JMSException {
        lease.ping();
        return depth(0).stream().map(depth -> Math.max(0, depth - held.size())).findFirst();
    }

    @Override
    public OptionalLong consumers() {
        return OptionalLong.of(1);
    }
}
