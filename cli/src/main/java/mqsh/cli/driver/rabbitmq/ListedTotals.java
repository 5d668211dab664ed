package mqsh.cli.driver.rabbitmq;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Deadline;

/**
 * Caches queue counts on RabbitMQ 3, which gives them only in a listing of all queues. A listing is reused for other
 * queues for as long as it took to fetch, so that counting many queues takes linear time.
 */
final class ListedTotals {
    private final Map<String, JsonNode> rows = new HashMap<>();
    private final Set<String> served = new HashSet<>();
    private Deadline stale = Deadline.after(Duration.ZERO);

    Optional<JsonNode> of(ManagementApi api, String queue) {
        if (stale.passed() || served.contains(queue) || !rows.containsKey(queue)) {
            long start = System.nanoTime();
            JsonNode listing = api.get(path("queues", api.vhost()) + ManagementApi.LIVE_TOTALS
                    + "&columns=name,type,state,messages,messages_ready,messages_unacknowledged");
            stale = Deadline.after(Duration.ofNanos(System.nanoTime() - start));
            rows.clear();
            served.clear();
            listing.forEach(row -> rows.put(row.path("name").asText(), row));
        }
        served.add(queue);
        return Optional.ofNullable(rows.get(queue));
    }
}
