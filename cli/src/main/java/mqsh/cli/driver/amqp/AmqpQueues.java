package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ApiRows.isDown;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.policy.QueueSettings;

/** Queues: changed and counted over AMQP, listed through the management API. */
final class AmqpQueues implements QueueAdmin {
    /** Up to this many, a listing asks each queue whose statistics may be stale. */
    private static final int MAX_ASKED = 200;

    private final AmqpBroker broker;

    /** Kept between counts, so that counting many queues reads the policies once. */
    private Inspector counting;

    AmqpQueues(AmqpBroker broker) {
        this.broker = broker;
        this.counting = broker.inspector();
    }

    @Override
    public List<JsonNode> list() {
        ManagementApi api = broker.api();
        Map<String, ObjectNode> rows = new TreeMap<>();
        // Both listings count: the one with live totals leaves out a quorum queue that is between leaders.
        for (String query : List.of("", ManagementApi.LIVE_TOTALS)) {
            for (JsonNode row : api.list(path("queues", api.vhost()) + query)) {
                String name = row.path("name").asText();
                JsonNode earlier = rows.get(name);
                rows.put(name, merged(earlier == null ? row : earlier, row));
            }
        }
        if (rows.size() <= MAX_ASKED) {
            for (Inspector.QueueFacts facts : broker.inspector().queues().orElse(List.of())) {
                ObjectNode row = rows.get(facts.definition().name());
                if (row != null && !isDown(row) && canBeAsked(facts)) {
                    count(row);
                }
            }
        }
        rows.values().stream().filter(ApiRows::isDown).forEach(AmqpQueues::withoutCounts);
        return List.copyOf(rows.values());
    }

    @Override
    public JsonNode show(String queue) {
        Inspector inspector = broker.inspector();
        JsonNode known = inspector
                .ask(api -> api.get(path("queues", api.vhost(), queue)))
                .orElse(Json.object().put("name", queue));
        ObjectNode row = merged(known, inspector.totals(queue).orElse(known));
        if (row.path("exclusive").asBoolean()) {
            return row;
        }
        QueueStatus counts = broker.requireQueue(queue);
        return isDown(row) ? withoutCounts(row) : withCounts(row, counts);
    }

    @Override
    public Depth depth(String queue) {
        counting = counting.isBlind() ? broker.inspector() : counting;
        return new QueueDepths(broker, counting).of(queue);
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        broker.links().call(channel -> channel.queueDeclareDurable(queue, arguments));
    }

    @Override
    public void delete(String queue) {
        broker.links().call(channel -> channel.queueDelete(queue));
    }

    @Override
    public long purge(String queue) {
        try {
            return broker.links().call(channel -> channel.queuePurge(queue));
        } catch (Failure failure) {
            throw failure.is(ExitCode.UNSUPPORTED)
                    ? failure.and("A stream cannot be purged: delete it and create it again")
                    : failure;
        }
    }

    /** A passive declaration would renew the lease of a queue that expires, and is refused on an exclusive one. */
    private static boolean canBeAsked(Inspector.QueueFacts facts) {
        return !facts.definition().exclusive() && facts.lowest(QueueSettings::expiresMillis) == QueueSettings.UNLIMITED;
    }

    private void count(ObjectNode row) {
        try {
            withCounts(
                    row,
                    broker.links()
                            .call(channel ->
                                    channel.queueDeclarePassive(row.path("name").asText())));
        } catch (Failure failure) {
            // Deleted or down meanwhile, or not this user's to ask: the API's figures stand.
            if (AmqpErrors.closedByBroker(failure) == null) {
                throw failure;
            }
        }
    }

    private static ObjectNode merged(JsonNode statistics, JsonNode totals) {
        ObjectNode row = Json.object().put("name", "").put("messages", 0).put("consumers", 0);
        Stream.of(statistics, totals)
                .flatMap(JsonNode::propertyStream)
                .forEach(field -> row.set(field.getKey(), field.getValue()));
        return row;
    }

    private static ObjectNode withCounts(ObjectNode row, QueueStatus counts) {
        // What is not ready includes pending retries and dead letters, which only the total shows.
        long others = Math.max(
                row.path("messages_unacknowledged").asLong(),
                row.path("messages").asLong() - row.path("messages_ready").asLong(Long.MAX_VALUE));
        return row.put("messages_ready", counts.messages())
                .put("messages", counts.messages() + others)
                .put("consumers", counts.consumers());
    }

    /** Nobody knows what a queue that is down holds, and 0 would say that it is empty. */
    private static ObjectNode withoutCounts(ObjectNode row) {
        return row.remove(List.of("messages", "messages_ready", "messages_unacknowledged", "consumers"));
    }
}
