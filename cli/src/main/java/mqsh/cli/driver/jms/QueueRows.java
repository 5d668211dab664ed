package mqsh.cli.driver.jms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.OptionalLong;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;

/** A queue's counts under the field names of RabbitMQ's management API. */
public final class QueueRows {
    private QueueRows() {}

    /** {@code messages} includes the unacknowledged ones. */
    public static ObjectNode of(String name, long messages, long unacknowledged, long consumers) {
        long held = Math.max(0, Math.min(messages, unacknowledged));
        return Json.object()
                .put("name", name)
                .put("messages", messages)
                .put("messages_ready", messages - held)
                .put("messages_unacknowledged", held)
                .put("consumers", consumers);
    }

    /** Moves this many of the row's messages from ready to scheduled. */
    public static ObjectNode withScheduled(ObjectNode row, long scheduled) {
        return row.put("messages_ready", Math.max(0, row.path("messages_ready").asLong() - scheduled))
                .put("messages_scheduled", scheduled);
    }

    /** Adds the totals since the broker started, from which rates are worked out. */
    public static ObjectNode withTotals(ObjectNode row, long published, long acknowledged) {
        row.putObject("message_stats").put("publish", published).put("ack", acknowledged);
        return row;
    }

    public static QueueAdmin.Depth depth(JsonNode row) {
        return new QueueAdmin.Depth(
                row.path("messages_ready").asLong(),
                OptionalLong.of(row.path("messages_unacknowledged").asLong()),
                row.path("consumers").asLong(),
                0,
                row.path("messages_scheduled").asLong(),
                QueueAdmin.Certainty.EXACT);
    }

    public static void requireNoArguments(Connector broker, FieldTable arguments) {
        if (!arguments.isEmpty()) {
            throw new UnsupportedException(
                    broker.name()
                            + " takes a queue's settings from its own configuration. Leave out --arg, --type, --address and --filter");
        }
    }
}
