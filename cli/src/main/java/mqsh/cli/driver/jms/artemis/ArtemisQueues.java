package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.QueueRows;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import org.apache.activemq.artemis.api.core.management.ResourceNames;

/** Every queue, those of topic subscriptions included. */
final class ArtemisQueues implements QueueAdmin {
    private final Vendor vendor;
    private final ConnectionPool pool;

    ArtemisQueues(Vendor vendor, ConnectionPool pool) {
        this.vendor = vendor;
        this.pool = pool;
    }

    @Override
    public List<JsonNode> list() {
        return pool.use(lease -> new Management(vendor, lease).queues()).stream()
                .map(ArtemisQueues::row)
                .toList();
    }

    @Override
    public JsonNode show(String queue) {
        return pool.use(lease -> {
            String name = new QueueFacts(vendor, lease, queue, false)
                    .query()
                    .getName()
                    .toString();
            return row(
                    new Management(vendor, lease).queue(name).orElseThrow(() -> vendor.missingQueue(queue, List.of())));
        });
    }

    private static JsonNode row(JsonNode queue) {
        ObjectNode row = QueueRows.of(
                queue.path("name").asText(),
                queue.path("messageCount").asLong(),
                queue.path("deliveringCount").asLong(),
                queue.path("consumerCount").asLong());
        row.put("type", queue.path("routingType").asText().toLowerCase(Locale.ROOT))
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
        QueueRows.requireNoArguments(vendor, arguments);
        pool.use(lease -> new QueueFacts(vendor, lease, queue, true));
    }

    @Override
    public void delete(String queue) {
        String name = show(queue).path("name").asText();
        pool.use(lease ->
                String.valueOf(new Management(vendor, lease).invoke(ResourceNames.BROKER, "destroyQueue", name, true)));
    }

    @Override
    public long purge(String queue) {
        String name = show(queue).path("name").asText();
        try {
            return pool.use(lease -> Long.parseLong(String.valueOf(
                    new Management(vendor, lease).invoke(ResourceNames.QUEUE + name, "removeAllMessages"))));
        } catch (Failure failure) {
            // The client waits 30 s for an answer, and a long purge goes on without it.
            throw failure.is(ExitCode.UNREACHABLE)
                    ? new Failure(ExitCode.IN_DOUBT, failure.getMessage(), failure)
                            .and("The purge may still be running")
                    : failure;
        }
    }
}
