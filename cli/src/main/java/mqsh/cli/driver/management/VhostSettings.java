package mqsh.cli.driver.management;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import mqsh.cli.support.Json;

/**
 * Builds requests that change a virtual host. RabbitMQ resets any setting that a request leaves out, so each request
 * starts from the current settings.
 */
public final class VhostSettings {
    private VhostSettings() {}

    /** The body of a request that leaves this virtual host, as the management API shows it, unchanged. */
    public static ObjectNode of(JsonNode vhost) {
        ObjectNode body = Json.object()
                .put("description", vhost.path("description").asText(""))
                .put(
                        "tags",
                        vhost.path("tags").valueStream().map(JsonNode::asText).collect(Collectors.joining(",")));
        setQueueType(body, vhost.path("default_queue_type").asText("undefined"));
        return body;
    }

    /** RabbitMQ reports a missing default queue type as {@code undefined}, which must not be sent back. */
    public static void setQueueType(ObjectNode body, String type) {
        if (type.equals("undefined")) {
            body.remove("default_queue_type");
        } else {
            body.put("default_queue_type", type);
        }
    }
}
