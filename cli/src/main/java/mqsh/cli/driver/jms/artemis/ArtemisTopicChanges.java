package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.JMSException;
import java.util.List;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.admin.TopicChanges;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/** A topic is the multicast side of an address. The anycast queues of the same address are left as they are. */
record ArtemisTopicChanges(ConnectionPool pool, QueueAdmin queues) implements TopicChanges {
    @Override
    public void createTopic(String topic) {
        ArtemisQueue.requireNoWildcard(topic);
        if (topic.contains("::")) {
            throw new UsageException("to Artemis, '" + topic + "' names a queue of an address. Name the address alone");
        }
        pool.use(lease -> {
            allow(lease, topic, RoutingType.MULTICAST);
            return true;
        });
    }

    /** Creates the address, or adds this routing type to it. */
    static void allow(Lease lease, String address, RoutingType type) throws ActiveMQException, JMSException {
        ClientSession session = CoreManagement.core(lease.session());
        ClientSession.AddressQuery known = session.addressQuery(SimpleString.of(address));
        if (!known.isExists()) {
            session.createAddress(SimpleString.of(address), type, false);
        } else if (!(type == RoutingType.MULTICAST ? known.isSupportsMulticast() : known.isSupportsAnycast())) {
            CoreManagement.of(lease).operations().call("broker", "updateAddress", address, "ANYCAST,MULTICAST");
        }
    }

    @Override
    public List<TopicAdmin.Subscriber> affectedBy(String topic) {
        return subscriptions(topic).stream().map(ArtemisAddresses::subscriber).toList();
    }

    @Override
    public void deleteTopic(String topic) {
        List<String> subscriptions = Json.texts(subscriptions(topic), "name");
        pool.use(lease -> {
            ArtemisManagement broker = CoreManagement.of(lease);
            subscriptions.forEach(broker::destroy);
            if (!CoreManagement.core(lease.session())
                    .addressQuery(SimpleString.of(topic))
                    .isExists()) {
                return true;
            }
            // Without force, the broker refuses to delete an address that has been given a queue meanwhile.
            return broker.rowsOf(topic).isEmpty()
                    ? broker.operations().call("broker", "deleteAddress", topic)
                    : broker.operations().call("broker", "updateAddress", topic, "ANYCAST");
        });
    }

    @Override
    public long purgeTopic(String topic) {
        return Json.texts(subscriptions(topic), "name").stream()
                .mapToLong(queues::purge)
                .sum();
    }

    private List<JsonNode> subscriptions(String topic) {
        return pool.use(lease -> CoreManagement.of(lease).rowsOf(topic)).stream()
                .filter(row -> row.path("routingType").asText().equals(RoutingType.MULTICAST.name()))
                .toList();
    }
}
