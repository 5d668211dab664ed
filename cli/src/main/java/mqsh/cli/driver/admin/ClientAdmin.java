package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The capability of a JMS broker to say who is connected. Rows use the field names of RabbitMQ's management API. */
public interface ClientAdmin {
    /**
     * Every connection but mqsh's own, with {@code name}, {@code state}, {@code protocol} and, if the broker reports
     * it, {@code user}.
     */
    List<JsonNode> connections();

    /**
     * With {@code consumer_tag}, {@code queue.name}, {@code messages_unacknowledged} and
     * {@code channel_details.connection_name}.
     *
     * @param queue keeps those that are given this queue's messages, by a wildcard too
     */
    List<JsonNode> consumers(@Nullable String queue);

    /** The non-empty temporary queues that closing these connections would delete, each with its message count. */
    Map<String, Long> lostWith(Collection<String> connections);

    /** Does nothing if the connection is closed already. */
    void close(String connection);
}
