package mqsh.cli.driver;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The capability of a JMS broker to say who is connected. Rows use the field names of RabbitMQ's management API. */
public interface Clients {
    /** All but the one that asks, with {@code name}, {@code state}, {@code protocol} and, where the broker tells it, {@code user}. */
    List<JsonNode> connections();

    /**
     * With {@code consumer_tag}, {@code queue.name}, {@code messages_unacknowledged} and
     * {@code channel_details.connection_name}.
     *
     * @param queue keeps those that are given this queue's messages, by a wildcard too
     */
    List<JsonNode> consumers(@Nullable String queue);

    /** The temporary queues that would go with these connections and hold messages, each with its count. */
    Map<String, Long> lostWith(Collection<String> connections);

    /** Does nothing if it has closed by itself. */
    void close(String connection);
}
