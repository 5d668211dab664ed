package mqsh.cli.driver.jms.activemq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.jms.QueueRows;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.DestinationInfo;

/** Queues are created and deleted over OpenWire, and counted and purged through Jolokia. */
final class ActiveMqQueues implements QueueAdmin {
    private final Connector connector;
    private final ConnectionPool pool;
    private final JolokiaAccess jolokia;
    private final ScheduledCounts scheduled;

    ActiveMqQueues(Connector connector, ConnectionPool pool, JolokiaAccess jolokia) {
        this.connector = connector;
        this.pool = pool;
        this.jolokia = jolokia;
        this.scheduled = new ScheduledCounts(pool, jolokia);
    }

    @Override
    public List<JsonNode> list() {
        List<ActiveMqQueue> queues = pool.use(jolokia::beans).queues();
        Optional<Map<String, Long>> counts = scheduled.byQueue();
        return queues.stream()
                .map(queue -> row(queue, counts))
                .sorted(Comparator.comparing(row -> row.path("name").asText()))
                .toList();
    }

    @Override
    public JsonNode show(String queue) {
        return row(require(queue), scheduled.byQueue());
    }

    private ActiveMqQueue require(String queue) {
        ActiveMqNames.requireOneQueue(queue);
        JolokiaBeans beans = pool.use(jolokia::beans);
        return beans.queue(queue)
                .orElseThrow(
                        () -> connector.missingQueue(queue, Json.texts(beans.destinations("Queue", "Name"), "Name")));
    }

    private static JsonNode row(ActiveMqQueue queue, Optional<Map<String, Long>> scheduled) {
        long later = scheduled.orElse(Map.of()).getOrDefault(queue.name(), 0L);
        ObjectNode row = QueueRows.of(
                queue.name(),
                queue.messages() + later,
                Math.min(queue.messages(), queue.inFlight()),
                queue.consumers());
        if (scheduled.isPresent()) {
            QueueRows.withScheduled(row, later);
        }
        row.put("type", "queue").put("state", queue.paused() ? "paused" : "running");
        return QueueRows.withTotals(row, queue.enqueued(), queue.dequeued());
    }

    /** Scheduled messages are outside the queue: neither purging nor deleting it touches them. */
    @Override
    public Depth depth(String queue) {
        return QueueRows.depth(row(require(queue), Optional.empty()));
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        QueueRows.requireNoArguments(connector, arguments);
        change(queue, DestinationInfo.ADD_OPERATION_TYPE);
    }

    @Override
    public void delete(String queue) {
        change(queue, DestinationInfo.REMOVE_OPERATION_TYPE);
    }

    private void change(String queue, byte operation) {
        ActiveMqNames.requireOneQueue(queue);
        change(pool, new ActiveMQQueue(queue), operation);
    }

    static void change(ConnectionPool pool, ActiveMQDestination destination, byte operation) {
        pool.use(lease -> {
            ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
            DestinationInfo change =
                    new DestinationInfo(connection.getConnectionInfo().getConnectionId(), operation, destination);
            change.setTimeout(1); // With 0 the broker refuses to delete a queue that has consumers.
            return connection.syncSendPacket(change);
        });
    }

    @Override
    public long purge(String queue) {
        long messages = require(queue).messages();
        pool.use(jolokia::beans).purge(queue);
        return messages;
    }
}
