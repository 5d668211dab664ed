package mqsh.cli.driver.jms.activemq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.BrokerBeans;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.admin.ClientAdmin;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.driver.admin.Pausing;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.filter.DestinationFilter;
import org.jspecify.annotations.Nullable;

/** The broker's health, its clients and the pausing of its queues, all through Jolokia. */
record ActiveMqAdministration(Connector connector, ConnectionPool pool, JolokiaAccess jolokia)
        implements Health, ClientAdmin, Pausing {
    private BrokerBeans broker() {
        return new BrokerBeans(pool.use(jolokia::beans));
    }

    @Override
    public Overview overview() {
        return broker().overview();
    }

    @Override
    public List<JsonNode> nodes() {
        return List.of(broker().node());
    }

    @Override
    public List<JsonNode> connections() {
        return pool.use(lease -> {
            String own = lease.connection(ActiveMQConnection.class)
                    .getConnectionInfo()
                    .getClientId();
            return new BrokerBeans(jolokia.beans(lease))
                    .connections().stream()
                            .filter(row ->
                                    !row.path("user_provided_name").asText().equals(own))
                            .toList();
        });
    }

    @Override
    public List<JsonNode> consumers(@Nullable String queue) {
        return broker().consumers().stream()
                .filter(row -> queue == null || reads(row, queue))
                .toList();
    }

    private static boolean reads(JsonNode consumer, String queue) {
        return consumer.at("/queue/type").asText().equals("queue")
                && DestinationFilter.parseFilter(
                                new ActiveMQQueue(consumer.at("/queue/name").asText()))
                        .matches(new ActiveMQQueue(queue));
    }

    /**
     * A temporary queue belongs to its consumer's connection. One without a consumer could belong to any connection.
     */
    @Override
    public Map<String, Long> lostWith(Collection<String> connections) {
        BrokerBeans broker = broker();
        Map<String, Long> lost = broker.temporaryQueues();
        lost.values().removeIf(messages -> messages == 0);
        for (JsonNode consumer : broker.consumers()) {
            JsonNode connection = consumer.at("/channel_details/connection_name");
            if (connection.isTextual() && !connections.contains(connection.asText())) {
                lost.remove(consumer.at("/queue/name").asText());
            }
        }
        return lost;
    }

    @Override
    public void close(String connection) {
        broker().close(connection);
    }

    @Override
    public void setPaused(String queue, boolean paused) {
        ActiveMqNames.requireOneQueue(queue);
        JolokiaBeans beans = pool.use(jolokia::beans);
        if (beans.queue(queue).isEmpty()) {
            throw connector.missingQueue(
                    queue, beans.queues().stream().map(ActiveMqQueue::name).toList());
        }
        new BrokerBeans(beans).setPaused(queue, paused);
    }

    @Override
    public boolean outlastsRestart() {
        return false;
    }
}
