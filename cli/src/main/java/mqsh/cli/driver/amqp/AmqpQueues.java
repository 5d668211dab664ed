package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.rabbitmq.client.AMQP;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;

/** Queues: changed and counted over AMQP, listed through the management API. */
record AmqpQueues(AmqpBroker broker) implements QueueAdmin {
    /** Up to this many, a listing asks each queue whose statistics may be stale. */
    private static final int MAX_ASKED = 200;

    @Override
    public List<JsonNode> list() {
        ManagementApi api = broker.api();
        Map<String, JsonNode> statistics = new HashMap<>();
        api.list(path("queues", api.vhost()))
                .forEach(row -> statistics.put(row.path("name").asText(), row));
        List<JsonNode> live = api.list(path("queues", api.vhost()) + ManagementApi.LIVE_TOTALS);
        List<JsonNode> rows = new ArrayList<>();
        for (JsonNode totals : live) {
            ObjectNode row = merged(statistics.getOrDefault(totals.path("name").asText(), totals), totals);
            if (live.size() <= MAX_ASKED && canBeAsked(row)) {
                count(row);
            }
            rows.add(row);
        }
        rows.sort(Comparator.comparing(row -> row.path("name").asText()));
        return rows;
    }

    @Override
    public JsonNode show(String queue) {
        Inspector inspector = broker.inspector();
        JsonNode known = inspector
                .ask(api -> api.get(path("queues", api.vhost(), queue)))
                .orElse(Json.object().put("name", queue));
        ObjectNode row = merged(known, inspector.totals(queue).orElse(known));
        return row.path("exclusive").asBoolean() ? row : withCounts(row, broker.requireQueue(queue));
    }

    @Override
    public Depth depth(String queue) {
        AMQP.Queue.DeclareOk counts = broker.requireQueue(queue);
        JsonNode held = broker.inspector().totals(queue).orElse(Json.object()).path("messages_unacknowledged");
        return new Depth(
                counts.getMessageCount(),
                held.isNumber() ? OptionalLong.of(held.asLong()) : OptionalLong.empty(),
                counts.getConsumerCount());
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        broker.links().call(channel -> channel.queueDeclare(queue, true, false, false, ClientValues.of(arguments)));
    }

    @Override
    public void delete(String queue) {
        broker.links().call(channel -> channel.queueDelete(queue));
    }

    @Override
    public long purge(String queue) {
        try {
            return broker.links().call(channel -> channel.queuePurge(queue)).getMessageCount();
        } catch (Failure failure) {
            throw failure.is(ExitCode.UNSUPPORTED)
                    ? failure.and("A stream cannot be purged: delete it and create it again")
                    : failure;
        }
    }

    /** A passive declaration would renew the lease of a queue that expires, and is refused on an exclusive one. */
    private static boolean canBeAsked(JsonNode row) {
        return !row.path("exclusive").asBoolean()
                && !row.path("arguments").has("x-expires")
                && !row.path("effective_policy_definition").has("expires");
    }

    private void count(ObjectNode row) {
        try {
            withCounts(
                    row,
                    broker.links()
                            .call(channel ->
                                    channel.queueDeclarePassive(row.path("name").asText())));
        } catch (Failure failure) {
            // Deleted meanwhile, or not this user's to ask: the API's figures stand.
            if (!failure.is(ExitCode.NOT_FOUND) && !failure.is(ExitCode.REFUSED)) {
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

    private static ObjectNode withCounts(ObjectNode row, AMQP.Queue.DeclareOk counts) {
        return row.put("messages_ready", counts.getMessageCount())
                .put(
                        "messages",
                        counts.getMessageCount()
                                + row.path("messages_unacknowledged").asLong())
                .put("consumers", counts.getConsumerCount());
    }
}
