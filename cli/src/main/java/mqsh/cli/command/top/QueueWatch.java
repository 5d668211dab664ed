package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns successive queue listings into rates and histories. A queue that is gone is forgotten. */
final class QueueWatch {
    static final int HISTORY = 30;

    private record Seen(JsonNode statistics, QueueRow row) {}

    private final String filter;
    private Map<String, Seen> queues = Map.of();
    private long sampledAtNanos;

    QueueWatch(String filter) {
        this.filter = filter;
    }

    void sample(List<JsonNode> listing, long nowNanos) {
        double seconds = (nowNanos - sampledAtNanos) / 1e9;
        Map<String, Seen> now = new HashMap<>();
        for (JsonNode queue : listing) {
            String name = queue.path("name").asText();
            if (name.contains(filter)) {
                now.put(name, new Seen(queue.path("message_stats"), row(queue, queues.get(name), seconds)));
            }
        }
        queues = now;
        sampledAtNanos = nowNanos;
    }

    List<QueueRow> rows(Order order) {
        return queues.values().stream()
                .map(Seen::row)
                .sorted(order.comparator())
                .toList();
    }

    private static QueueRow row(JsonNode queue, @Nullable Seen before, double seconds) {
        long messages = queue.path("messages").asLong();
        List<Long> depths =
                new ArrayList<>(before == null ? List.of() : before.row().depths());
        depths.add(messages);
        JsonNode unacknowledged = queue.path("messages_unacknowledged");
        return new QueueRow(
                queue.path("name").asText(),
                messages,
                unacknowledged.isNumber() ? Long.valueOf(unacknowledged.asLong()) : null,
                queue.path("consumers").asLong(),
                rate("publish", queue.path("message_stats"), before, seconds),
                rate(
                        queue.path("message_stats").has("deliver_get") ? "deliver_get" : "ack",
                        queue.path("message_stats"),
                        before,
                        seconds),
                before == null ? null : tenths((messages - before.row().messages()) / seconds),
                List.copyOf(depths.subList(Math.max(0, depths.size() - HISTORY), depths.size())));
    }

    /** The broker's own rate if it has one, as RabbitMQ's counters move only every few seconds; else from the counter. */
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
                                - before.statistics().path(counter).asLong())
                / seconds);
    }

    private static Double tenths(double rate) {
        return Math.round(rate * 10) / 10.0;
    }
}
