package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ApiRows.isDown;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mqsh.cli.driver.admin.QueueAdmin.Recount;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Json;
import mqsh.cli.support.Timers;
import mqsh.model.policy.QueueSettings;

/**
 * Lists queues through the management API, whose live totals are true for classic queues. Its consumers, and all its
 * counts of quorum queues and streams, are seconds old; a passive declaration gives those.
 */
record QueueListing(AmqpBroker broker) {
    /** With more queues than this, the costly statistics are fetched only if fields other than counts are needed. */
    private static final int MANY = 500;

    private static final Duration SLOW = Duration.ofMillis(200);

    List<JsonNode> rows(boolean allVhosts, Predicate<String> named, boolean whole) {
        ManagementApi api = broker.api();
        String scope = allVhosts ? "" : "/" + path(api.vhost());
        FutureTask<Integer> total =
                new FutureTask<>(() -> api.get("queues" + scope + "?disable_stats=true&page=1&page_size=1")
                        .path("total_count")
                        .asInt());
        // A slow answer means a long listing, so the queue count that checks it is requested in parallel.
        Future<?> early = Timers.after(SLOW, () -> Daemons.start("mqsh-count", whole ? () -> {} : total));
        List<JsonNode> totals;
        try {
            totals = api.listAtOnce("queues" + scope + ManagementApi.LIVE_TOTALS);
        } finally {
            early.cancel(false);
        }
        // The listing with live totals leaves out a quorum queue that is between leaders, so both count.
        boolean enough = !whole && totals.size() > MANY && counts(total, totals.size());
        List<JsonNode> statistics = enough ? consumerCounts(api, scope) : api.list("queues" + scope);
        Map<String, ObjectNode> rows = new TreeMap<>();
        for (List<JsonNode> listing : List.of(statistics, totals)) {
            for (JsonNode row : listing) {
                String name = row.path("name").asText();
                if (row.isObject() && named.test(name)) {
                    String key = allVhosts ? row.path("vhost").asText() + '\0' + name : name;
                    rows.computeIfAbsent(key, unused -> blank()).setAll((ObjectNode) row);
                }
            }
        }
        // A consumer may still be listed whose queue has gone.
        rows.values().removeIf(row -> enough && !row.has("durable"));
        rows.values().stream().filter(row -> isDown(row)).forEach(QueueListing::withoutCounts);
        return List.copyOf(rows.values());
    }

    /** Whether the broker has this many queues. An error gives false, and the full listing that follows reports it. */
    private static boolean counts(FutureTask<Integer> total, int expected) {
        total.run();
        try {
            return total.get() == expected;
        } catch (ExecutionException e) {
            return false;
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }

    /** A row for each queue that has consumers. A broker that collects no statistics refuses to list them. */
    private static List<JsonNode> consumerCounts(ManagementApi api, String scope) {
        Map<JsonNode, Integer> counts = new HashMap<>();
        api.findIfAllowed("consumers" + scope)
                .ifPresent(consumers ->
                        consumers.forEach(consumer -> counts.merge(consumer.path("queue"), 1, Integer::sum)));
        return counts.entrySet().stream()
                .<JsonNode>map(queue -> queue.getKey().<ObjectNode>deepCopy().put("consumers", queue.getValue()))
                .toList();
    }

    Recount recount(List<JsonNode> rows, boolean consumers, Cancellation cancellation) {
        ApiInspector inspector = broker.inspector();
        List<JsonNode> counted = new ArrayList<>();
        int unasked = 0;
        int lagging = 0;
        for (JsonNode listed : rows) {
            cancellation.throwIfCancelled();
            ObjectNode row = (ObjectNode) listed;
            counted.add(row);
            boolean replicated = isReplicated(row);
            if (!isDown(row) && (consumers || replicated) && !(canBeAsked(inspector, row) && count(row))) {
                unasked++;
                lagging += replicated ? 1 : 0;
            }
        }
        return new Recount(counted, unasked, lagging);
    }

    private static boolean isReplicated(JsonNode row) {
        return !row.path("type").asText("classic").equals("classic");
    }

    /** A passive declaration would renew the lease of a classic queue that expires, and is refused on an exclusive one. */
    private static boolean canBeAsked(ApiInspector inspector, JsonNode row) {
        return !row.path("exclusive").asBoolean()
                && inspector
                        .queue(row)
                        .filter(facts -> facts.lowest(QueueSettings::expiresMillis) == QueueSettings.UNLIMITED)
                        .isPresent();
    }

    private boolean count(ObjectNode row) {
        QueueStatus counts;
        long start = System.nanoTime();
        try {
            counts = broker.connections()
                    .call(channel ->
                            channel.queueDeclarePassive(row.path("name").asText()));
        } catch (Failure failure) {
            // The queue was deleted, is down, or is not this user's to ask. The API's counts are kept.
            if (AmqpErrors.closedByBroker(failure) == null) {
                throw failure;
            }
            return false;
        }
        boolean slow = System.nanoTime() - start >= QueueDepths.LEADER_TIMEOUT.toNanos();
        if (slow && isReplicated(row) && QueueDepths.isBlank(counts)) {
            return false;
        }
        withCounts(row, counts);
        return true;
    }

    /** A new queue has no statistics yet. */
    private static ObjectNode blank() {
        return Json.object().put("name", "").put("messages", 0).put("consumers", 0);
    }

    static ObjectNode merged(JsonNode statistics, JsonNode totals) {
        ObjectNode row = blank();
        Stream.of(statistics, totals)
                .flatMap(JsonNode::propertyStream)
                .forEach(field -> row.set(field.getKey(), field.getValue()));
        return row;
    }

    static ObjectNode withCounts(ObjectNode row, QueueStatus counts) {
        long held = row.path("messages_unacknowledged").asLong();
        // What is not ready includes pending retries and dead letters, which only the total shows.
        long others = Math.max(
                held, row.path("messages").asLong() - row.path("messages_ready").asLong(Long.MAX_VALUE));
        // Whoever holds a message of a quorum queue counts as a consumer, so without one the API's figure is stale.
        if (held > 0
                && counts.consumers() == 0
                && counts.messages() > 0
                && row.path("type").asText().equals("quorum")) {
            others -= held;
            row.put("messages_unacknowledged", 0);
        }
        return row.put("messages_ready", counts.messages())
                .put("messages", counts.messages() + others)
                .put("consumers", counts.consumers());
    }

    /** Removes the counts of a queue that is down. They are unknown, and 0 would say that it is empty. */
    static ObjectNode withoutCounts(ObjectNode row) {
        return row.remove(List.of("messages", "messages_ready", "messages_unacknowledged", "consumers"));
    }
}
