package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.admin.ClientAdmin;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.driver.admin.Pausing;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.core.client.impl.ClientSessionInternal;
import org.jspecify.annotations.Nullable;

/** The broker's health, its clients and the pausing of its queues, all through its management address. */
record ArtemisAdministration(ConnectionPool pool) implements Health, ClientAdmin, Pausing {
    private <T> T ask(Function<ArtemisManagement, T> question) {
        return pool.use(lease -> question.apply(CoreManagement.of(lease)));
    }

    private static JsonNode call(ArtemisManagement broker, String operation, Object... arguments) {
        return broker.operations().call("broker", operation, arguments);
    }

    @Override
    public Overview overview() {
        return ask(broker -> {
            List<JsonNode> queues = broker.queues();
            long messages = sum(queues, "messageCount");
            long held = Math.min(messages, sum(queues, "deliveringCount"));
            return new Overview(
                    "Artemis",
                    call(broker, "getVersion").asText(),
                    call(broker, "getName").asText(),
                    Json.object()
                            .put("queues", queues.size())
                            .put(
                                    "connections",
                                    call(broker, "getConnectionCount").asLong())
                            .put("consumers", sum(queues, "consumerCount"))
                            .put("messages", messages)
                            .put("messages_ready", Math.max(0, messages - held - sum(queues, "scheduledCount")))
                            .put("messages_unacknowledged", held),
                    true);
        });
    }

    private static long sum(List<JsonNode> rows, String field) {
        return rows.stream().mapToLong(row -> row.path(field).asLong()).sum();
    }

    /** A cluster forgets a node that has stopped, so only the number of nodes shows that one is missing. */
    @Override
    public List<JsonNode> nodes() {
        return ask(broker -> {
            String id = call(broker, "getNodeID").asText();
            List<JsonNode> nodes = new ArrayList<>();
            nodes.add(Json.object()
                    .put("name", call(broker, "getName").asText())
                    .put("id", id)
                    .put("running", call(broker, "isActive").asBoolean())
                    .put("uptime", call(broker, "getUptimeMillis").asLong())
                    .put("mem_used", call(broker, "getAddressMemoryUsage").asLong())
                    .put("mem_limit", call(broker, "getGlobalMaxSize").asLong())
                    .put(
                            "disk_percent",
                            Math.round(100 * call(broker, "getDiskStoreUsage").asDouble())));
            // A server is listed once for each cluster connection that knows it.
            Set<String> seen = new HashSet<>(Set.of(id));
            for (JsonNode other : broker.cluster()) {
                if (seen.add(other.path("nodeID").asText())) {
                    nodes.add(Json.object()
                            .put(
                                    "name",
                                    other.path(other.has("primary") ? "primary" : "live")
                                            .asText())
                            .put("id", other.path("nodeID").asText())
                            .put("running", true));
                }
            }
            return nodes;
        });
    }

    @Override
    public List<JsonNode> connections() {
        return pool.use(ArtemisAdministration::otherConnections).stream()
                .<JsonNode>map(row -> Json.object()
                        .put("name", connectionOf(row))
                        .put("user", row.path("users").asText())
                        .put("state", "running")
                        .put("channels", row.path("sessionCount").asLong())
                        .put("protocol", row.path("protocol").asText())
                        .put("user_provided_name", row.path("clientID").asText())
                        .put("id", row.path("connectionID").asText()))
                .sorted(Comparator.comparing(row -> row.path("name").asText()))
                .toList();
    }

    /** Leaves out mqsh's own connection, whose remote address is that of the consumer of its management answers. */
    private static List<JsonNode> otherConnections(Lease lease) throws JMSException {
        ArtemisManagement broker = CoreManagement.of(lease);
        String session = ((ClientSessionInternal) CoreManagement.core(lease.session())).getName();
        List<String> own = Json.texts(broker.consumersOf(session), "remoteAddress");
        return broker.connections().stream()
                .filter(row -> !own.contains(row.path("remoteAddress").asText()))
                .toList();
    }

    private static String connectionOf(JsonNode row) {
        return row.path("remoteAddress").asText().replaceFirst("^/", "");
    }

    @Override
    public List<JsonNode> consumers(@Nullable String queue) {
        String name = queue == null
                ? null
                : ArtemisQueue.canonical(new Destination.Queue(queue)).name();
        return ask(ArtemisManagement::consumers).stream()
                .filter(row -> name == null || row.path("queue").asText().equals(name))
                .map(ArtemisAdministration::consumer)
                .toList();
    }

    private static JsonNode consumer(JsonNode listed) {
        String status = listed.path("status").asText("OK");
        String filter = listed.path("filter").asText("");
        ObjectNode row = Json.object()
                .put("consumer_tag", listed.path("id").asText())
                .put("activity_status", status.equals("OK") ? "up" : status.toLowerCase(Locale.ROOT))
                .put("selector", filter.isEmpty() ? null : filter)
                .put("client_id", listed.path("clientID").asText());
        if (listed.has("messagesInTransit")) {
            row.put("messages_unacknowledged", listed.path("messagesInTransit").asLong());
        }
        row.putObject("queue")
                .put("name", listed.path("queue").asText())
                .put("type", listed.path("queueType").asText())
                .put("address", listed.path("address").asText());
        row.putObject("channel_details")
                .put("connection_name", connectionOf(listed))
                .put("user", listed.path("user").asText());
        return row;
    }

    /**
     * Artemis does not report the owner of a temporary queue, so one without a consumer could belong to any connection.
     */
    @Override
    public Map<String, Long> lostWith(Collection<String> connections) {
        return ask(broker -> {
            Set<String> left = new HashSet<>();
            Set<String> kept = new HashSet<>();
            broker.consumers()
                    .forEach(row -> (connections.contains(connectionOf(row)) ? left : kept)
                            .add(row.path("queue").asText()));
            Map<String, Long> lost = new TreeMap<>();
            for (JsonNode row : broker.queues()) {
                String name = row.path("name").asText();
                long messages = row.path("messageCount").asLong();
                if (messages == 0) {
                    continue;
                }
                boolean goes = row.path("temporary").asBoolean()
                        ? left.contains(name) || !kept.contains(name)
                        : left.contains(name)
                                && !kept.contains(name)
                                && broker.queue(name)
                                        .filter(queue -> !queue.hazards().isEmpty())
                                        .isPresent();
                if (goes) {
                    lost.put(name, messages);
                }
            }
            return lost;
        });
    }

    @Override
    public void close(String connection) {
        connections().stream()
                .filter(row -> row.path("name").asText().equals(connection))
                .forEach(row -> ask(broker ->
                        call(broker, "closeConnectionWithID", row.path("id").asText())));
    }

    @Override
    public void setPaused(String queue, boolean paused) {
        pool.use(lease -> {
            String resource =
                    "queue." + QueueLookup.require(lease, queue, false).name();
            ArtemisManagement.Operations operations = CoreManagement.of(lease).operations();
            return paused ? operations.call(resource, "pause", true) : operations.call(resource, "resume");
        });
    }

    @Override
    public boolean outlastsRestart() {
        return true;
    }
}
