package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** Groups rows by virtual host, and connects to each. */
public final class Vhosts {
    private Vhosts() {}

    /**
     * Calls {@code work} once for each virtual host. Each connection is closed after its call, as there may be
     * thousands.
     */
    public static void visit(
            Invocation invocation, List<JsonNode> rows, boolean allVhosts, BiConsumer<Broker, List<JsonNode>> work) {
        if (!allVhosts || rows.stream().noneMatch(row -> row.has("vhost"))) {
            work.accept(invocation.broker(), rows);
            return;
        }
        Map<String, List<JsonNode>> groups = new LinkedHashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(row.path("vhost").asText(), vhost -> new ArrayList<>())
                .add(row));
        groups.forEach((vhost, group) -> {
            Target there = invocation.target().withVhost(vhost);
            try (Broker broker =
                    invocation.session().connections().driver(there).open(there, invocation.environment())) {
                work.accept(broker, group);
            }
        });
    }

    /**
     * Warns of virtual hosts whose queues are hidden. RabbitMQ lists every virtual host to a monitoring user, but omits
     * the contents of those where it has no permissions, so they would look empty.
     */
    static void warnOfClosed(Invocation invocation, List<JsonNode> rows) {
        ManagementApi api = invocation.broker().capability(ManagementApi.class).orElse(null);
        String tags = api == null ? "" : api.get("whoami").path("tags").toString();
        if (api == null || !tags.contains("monitoring") || tags.contains("administrator")) {
            return;
        }
        Set<String> open = Set.copyOf(Json.texts(rows, "vhost"));
        List<String> closed = Json.texts(api.list("vhosts"), "name").stream()
                .filter(vhost -> !open.contains(vhost) && isClosed(api, vhost))
                .toList();
        if (!closed.isEmpty()) {
            invocation
                    .notices()
                    .warn("user '" + api.user() + "' has no permissions in virtual host '" + closed.get(0) + "'"
                            + (closed.size() > 1 ? " and " + Words.count(closed.size() - 1L, "other") : "")
                            + ", so RabbitMQ may hide the queues there. Empty permissions are enough to see them");
        }
    }

    private static boolean isClosed(ManagementApi api, String vhost) {
        return api.findIfAllowed(ManagementApi.path("exchanges", vhost, "amq.direct") + "?disable_stats=true")
                .isEmpty();
    }
}
