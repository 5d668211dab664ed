package mqsh.cli.driver.jms.activemq;

import jakarta.jms.MessageConsumer;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.activemq.BrokerBeans;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.admin.TopicChanges;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.filter.DestinationFilter;

/**
 * Creates, deletes and purges topics. ActiveMQ cannot purge a topic, so each durable subscription is drained by a
 * consumer.
 */
record ActiveMqTopicChanges(Connector connector, ConnectionPool pool, JolokiaAccess jolokia) implements TopicChanges {
    private static final long QUIET_MILLIS = 2_000;

    @Override
    public void createTopic(String topic) {
        change(topic, DestinationInfo.ADD_OPERATION_TYPE);
    }

    /** Removes the durable subscriptions first, because they would outlive the topic and create it again. */
    @Override
    public void deleteTopic(String topic) {
        requireOneTopic(topic);
        for (TopicAdmin.Subscriber subscriber : durables(topic)) {
            pool.useAs(subscriber.clientId(), lease -> {
                lease.session().unsubscribe(subscriber.name());
                return true;
            });
        }
        change(topic, DestinationInfo.REMOVE_OPERATION_TYPE);
    }

    @Override
    public long purgeTopic(String topic) {
        long purged = 0;
        for (TopicAdmin.Subscriber subscriber : durables(topic)) {
            purged += subscriber.messages() == 0 ? 0 : drain(topic, subscriber);
        }
        return purged;
    }

    @Override
    public List<TopicAdmin.Subscriber> affectedBy(String topic) {
        Map<String, List<TopicAdmin.Subscriber>> topics = ActiveMqTopics.listed(pool.use(jolokia::beans));
        topics.forEach((pattern, subscribers) -> subscribers.stream()
                .filter(subscriber -> subscriber.durable() && subscriber.messages() > 0 && !pattern.equals(topic))
                .filter(subscriber -> DestinationFilter.parseFilter(new ActiveMQTopic(pattern))
                        .matches(new ActiveMQTopic(topic)))
                .findFirst()
                .ifPresent(subscriber -> {
                    throw new RefusedException("the durable subscription '" + subscriber.name() + "' of client '"
                            + subscriber.clientId() + "' to '" + pattern + "' may hold messages of topic '" + topic
                            + "' among others. First empty it: mqsh topic purge " + Words.shellWord(pattern));
                }));
        List<TopicAdmin.Subscriber> subscribers = topics.getOrDefault(topic, List.of());
        for (TopicAdmin.Subscriber subscriber : subscribers) {
            if (subscriber.durable() && subscriber.active()) {
                throw new RefusedException(
                        "client '" + subscriber.clientId() + "' is connected to the durable subscription '"
                                + subscriber.name() + "' of topic '" + topic + "', and " + connector.name()
                                + " lets nobody else change it meanwhile. Stop that client first");
            }
        }
        return subscribers;
    }

    private List<TopicAdmin.Subscriber> durables(String topic) {
        return affectedBy(topic).stream().filter(TopicAdmin.Subscriber::durable).toList();
    }

    /**
     * Opens the subscription with its own settings, or the broker would replace it. Messages that arrive meanwhile
     * stay.
     */
    private long drain(String topic, TopicAdmin.Subscriber subscriber) {
        boolean noLocal = pool.use(SubscriptionQuery::ask).stream()
                .filter(defined -> subscriber.is(defined.id()))
                .map(Destinations.Subscription::noLocal)
                .findFirst()
                .orElseGet(() -> new BrokerBeans(pool.use(jolokia::beans))
                        .isNoLocal(String.valueOf(subscriber.clientId()), subscriber.name()));
        return pool.useAs(subscriber.clientId(), lease -> {
            long removed = 0;
            try (MessageConsumer consumer = lease.session()
                    .createDurableSubscriber(
                            new ActiveMQTopic(topic), subscriber.name(), subscriber.selector(), noLocal)) {
                while (removed < subscriber.messages() && consumer.receive(QUIET_MILLIS) != null) {
                    removed++;
                    lease.madeProgress();
                }
            }
            lease.ping();
            return removed;
        });
    }

    private void change(String topic, byte operation) {
        requireOneTopic(topic);
        ActiveMqQueues.change(pool, new ActiveMQTopic(topic), operation);
    }

    private static void requireOneTopic(String topic) {
        ActiveMqNames.requireOne("topic", topic);
    }
}
