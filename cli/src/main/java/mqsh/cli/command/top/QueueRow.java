package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/**
 * One queue in one sample. Rates are in messages a second. A figure is null where the broker does not tell, or it is too
 * early.
 *
 * @param depths of the last samples, oldest first
 */
record QueueRow(
        Id id,
        @Nullable Long messages,
        @Nullable Long unacknowledged,
        @Nullable Long consumers,
        @Nullable Double in,
        @Nullable Double out,
        @Nullable Double growth,
        List<Long> depths) {
    /** @param vhost null unless several are watched */
    record Id(@Nullable String vhost, String name) {
        @Override
        public String toString() {
            return vhost == null ? name : vhost + " " + name;
        }
    }

    static long orZero(@Nullable Long count) {
        return count == null ? 0 : count;
    }

    /** Whether messages wait for no consumer. */
    boolean isStuck() {
        return orZero(messages) > 0 && orZero(consumers) == 0;
    }

    ObjectNode json() {
        ObjectNode row = Json.object().put("name", id.name());
        return (id.vhost() == null ? row : row.put("vhost", id.vhost()))
                .put("messages", messages)
                .put("messages_unacknowledged", unacknowledged)
                .put("consumers", consumers)
                .put("publish_rate", in)
                .put("deliver_rate", out)
                .put("growth_rate", growth);
    }
}
