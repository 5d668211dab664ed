package mqsh.cli.driver.jms.activemq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import mqsh.cli.driver.ActiveMqNames;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.Connector;
import mqsh.cli.driver.jms.QueueRows;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.DestinationInfo;

/** Queues are created and deleted over OpenWire, and counted and purged through Jolokia. */
final class ActiveMqQueues implements QueueAdmin {
    private final Connector connector;
    private final ConnectionPool pool;
    private final WebConsole console;

    ActiveMqQueues(Connector connector, ConnectionPool pool, WebConsole console) {
        this.connector = connector;
        this.pool = pool;
        this.console = console;
    }

    @Override
    public List<JsonNode> list() {
        return pool.use(console::on).queues().stream()
                .map(ActiveMqQueues::row)
                .sorted(Comparator.comparing(row -> row.path("name").asText()))
                .toList();
    }

    @Override
    public JsonNode show(String queue) {
        ActiveMqNames.requireOneQueue(queue);
        return pool.use(console::on)
                .queue(queue)
                .map(ActiveMqQueues::row)
                .orElseThrow(() -> connector.missingQueue(queue, Json.texts(list(), "name")));
    }

    private static JsonNode row(ActiveMqQueue queue) {
        ObjectNode row = QueueRows.of(queue.name(), queue.messages(), queue.inFlight(), queue.consumers());
        row.put("type", "queue").put("state", queue.paused() ? "paused" : "running");
        return QueueRows.withTotals(row, queue.enqueued(), queue.dequeued());
    }

    @Override
    public Depth depth(String queue) {
        return QueueRows.depth(show(queue));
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
        pool.use(lease -> {
            ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
            DestinationInfo change = new DestinationInfo(
                    connection.getConnectionInfo().getConnectionId(), operation, new ActiveMQQueue(queue));
            change.setTimeout(1); // With 0 the broker refuses to delete a queue that has consumers.
            return connection.syncSendPacket(change);
        });
    }

    @Override
    public long purge(String queue) {
        long messages = show(queue).path("messages").asLong();
        pool.use(console::on).purge(queue);
        return messages;
    }
}
