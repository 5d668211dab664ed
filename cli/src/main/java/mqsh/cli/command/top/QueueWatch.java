package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/** Turns successive queue listings into rates and histories. A queue that is gone is forgotten. */
final class QueueWatch {
    static final int HISTORY = 30;

    private record Seen(JsonNode listed, QueueRow row) {}

    private final boolean allVhosts;
    private Map<QueueRow.Id, Seen> queues = Map.of();
    private long sampledAtNanos;

    QueueWatch(boolean allVhosts) {
        this.allVhosts = allVhosts;
    }

    void sample(List<JsonNode> listing, long nowNanos) {
        double seconds = (nowNanos - sampledAtNanos) / 1e9;
        Map<QueueRow.Id, Seen> now = new HashMap<>();
        for (JsonNode queue : listing) {
            QueueRow.Id id = new QueueRow.Id(
                    allVhosts ? queue.path("vhost").textValue() : null,
                    queue.path("name").asText());
            now.put(id, new Seen(queue, row(id, queue, queues.get(id), seconds)));
        }
        queues = now;
        sampledAtNanos = nowNanos;
    }

    /** Null if it is gone. */
    @Nullable
    QueueRow row(QueueRow.Id id) {
        Seen seen = queues.get(id);
        return seen == null ? null : seen.row();
    }

    /** The queue's complete row from the last listing. */
    JsonNode listed(QueueRow.Id id) {
        Seen seen = queues.get(id);
        return seen == null ? Json.object() : seen.listed();
    }

    List<QueueRow> rows(SortKey order) {
        return queues.values().stream()
                .map(Seen::row)
                .sorted(order.comparator())
                .toList();
    }

    private static QueueRow row(QueueRow.Id id, JsonNode queue, @Nullable Seen before, double seconds) {
        Long messages = count(queue, "messages");
        Long earlier = before == null ? null : before.row().messages();
        List<Long> depths =
                new ArrayList<>(before == null ? List.of() : before.row().depths());
        if (messages != null) {
            depths.add(messages);
        }
        return new QueueRow(
                id,
                messages,
                count(queue, "messages_unacknowledged"),
                count(queue, "consumers"),
                rate("publish", queue.path("message_stats"), before, seconds),
                rate(
                        queue.path("message_stats").has("deliver_get") ? "deliver_get" : "ack",
                        queue.path("message_stats"),
                        before,
                        seconds),
                messages == null || earlier == null ? null : tenths((messages - earlier) / seconds),
                List.copyOf(depths.subList(Math.max(0, depths.size() - HISTORY), depths.size())));
    }

    /** Null for a queue that is down, because 0 would say that it is empty. */
    private static @Nullable Long count(JsonNode queue, String field) {
        return queue.path(field).isNumber() ? Long.valueOf(queue.path(field).asLong()) : null;
    }

    /**
     * The broker's own rate if it reports one, since RabbitMQ's counters change only every few seconds. Otherwise the
     * change in the counter.
     */
    private static @Nullable Double rate(String counter, JsonNode statistics, @Nullable Seen before, double seconds) {
        JsonNode reported = statistics.path(counter + "_details").path("rate");
        if (reported.isNumber()) {
            return tenths(reported.asDouble());
        }
        if (before == null || !statistics.path(counter).isNumber()) {
            return null;
        }
        return tenths(Math.max(
                        0,
                        statistics.path(counter).asLong()
                                - before.listed()
                                        .path("message_stats")
                                        .path(counter)
                                        .asLong())
                / seconds);
    }

    private static Double tenths(double rate) {
        return Math.round(rate * 10) / 10.0;
    }
}
