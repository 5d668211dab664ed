package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.jms.QueueRows;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;

/** Manages all queues, including those of topic subscriptions. */
final class ArtemisQueues implements QueueAdmin {
    private static final Duration LONG_PURGE = Duration.ofMinutes(30);

    private final Connector connector;
    private final ConnectionPool pool;

    ArtemisQueues(Connector connector, ConnectionPool pool) {
        this.connector = connector;
        this.pool = pool;
    }

    @Override
    public List<JsonNode> list() {
        return pool.use(lease -> CoreManagement.of(lease).queues()).stream()
                .map(ArtemisQueues::row)
                .toList();
    }

    @Override
    public JsonNode show(String queue) {
        return pool.use(lease -> {
            String name = QueueLookup.require(lease, queue, false).name();
            return row(CoreManagement.of(lease).row(name).orElseThrow(() -> connector.missingQueue(queue, List.of())));
        });
    }

    private static JsonNode row(JsonNode queue) {
        ObjectNode row = QueueRows.of(
                queue.path("name").asText(),
                queue.path("messageCount").asLong(),
                queue.path("deliveringCount").asLong(),
                queue.path("consumerCount").asLong());
        QueueRows.withScheduled(row, queue.path("scheduledCount").asLong())
                .put("type", queue.path("routingType").asText().toLowerCase(Locale.ROOT))
                .put("address", queue.path("address").asText())
                .put("durable", queue.path("durable").asBoolean())
                .put("state", queue.path("paused").asBoolean() ? "paused" : "running")
                .set("arguments", arguments(queue));
        return QueueRows.withTotals(
                row,
                queue.path("messagesAdded").asLong(),
                queue.path("messagesAcked").asLong());
    }

    static ObjectNode arguments(JsonNode queue) {
        String filter = queue.path("filter").asText("");
        return filter.isEmpty() ? Json.object() : Json.object().put("filter", filter);
    }

    @Override
    public Depth depth(String queue) {
        return QueueRows.depth(show(queue));
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        if (arguments.isEmpty()) {
            pool.use(lease -> QueueLookup.require(lease, queue, true));
            return;
        }
        NewQueue wanted = NewQueue.of(connector, queue, arguments);
        pool.use(lease -> {
            wanted.create(lease);
            return true;
        });
    }

    @Override
    public void delete(String queue) {
        String name = show(queue).path("name").asText();
        pool.use(lease -> {
            CoreManagement.of(lease).destroy(name);
            return true;
        });
    }

    @Override
    public long purge(String queue) {
        String name = show(queue).path("name").asText();
        try {
            return pool.use(lease -> {
                AtomicLong removed = new AtomicLong();
                lease.runLong(
                        LONG_PURGE, () -> removed.set(CoreManagement.of(lease).purge(name)));
                return removed.get();
            });
        } catch (UnreachableException failure) {
            throw new InDoubtException(failure.getMessage(), failure).and("The purge may still be running");
        }
    }
}
