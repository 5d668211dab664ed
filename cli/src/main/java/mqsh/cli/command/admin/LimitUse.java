package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.management.ManagementApi;
import org.jspecify.annotations.Nullable;

/** Counts how much of each limit is in use. Each listing is fetched once, when it is first needed. */
final class LimitUse {
    private final ManagementApi api;
    private final Map<String, Optional<JsonNode>> listings = new HashMap<>();

    LimitUse(ManagementApi api) {
        this.api = api;
    }

    /**
     * Null if the login cannot count them all.
     *
     * @param kind {@code vhost} or {@code user}
     */
    @Nullable
    Long of(String limit, String kind, String owner) {
        if (limit.equals("max-queues")) {
            return listing(path("queues", owner) + "?disable_stats=true&columns=name")
                    .map(queues -> (long) queues.size())
                    .orElse(null);
        }
        // Only a monitoring user sees the node's name. Other users see only their own connections, so a count would be
        // wrong.
        if (listing("overview?columns=node")
                .filter(overview -> overview.has("node"))
                .isEmpty()) {
            return null;
        }
        return listing("connections?columns=vhost,user,channels")
                .map(connections -> connections
                        .valueStream()
                        .filter(connection -> connection.path(kind).asText().equals(owner))
                        .mapToLong(connection -> limit.equals("max-channels")
                                ? connection.path("channels").asLong()
                                : 1)
                        .sum())
                .orElse(null);
    }

    private Optional<JsonNode> listing(String path) {
        return listings.computeIfAbsent(path, api::findIfAllowed);
    }
}
