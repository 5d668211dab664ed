package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/**
 * One queue in one sample. Rates are in messages a second, and null where the broker does not tell or it is too early.
 *
 * @param depths of the last samples, oldest first
 */
record QueueRow(
        String name,
        long messages,
        @Nullable Long unacknowledged,
        long consumers,
        @Nullable Double in,
        @Nullable Double out,
        @Nullable Double growth,
        List<Long> depths) {
    ObjectNode json() {
        return Json.object()
                .put("name", name)
                .put("messages", messages)
                .put("messages_unacknowledged", unacknowledged)
                .put("consumers", consumers)
                .put("publish_rate", in)
                .put("deliver_rate", out)
                .put("growth_rate", growth);
    }
}
