package mqsh.cli.driver.activemq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.support.Json;

/** Reads and changes, through Jolokia, the state of a whole broker and of its clients. */
public record BrokerBeans(JolokiaBeans beans) {
    public Health.Overview overview() {
        JsonNode broker = read("BrokerName", "BrokerVersion", "CurrentConnectionsCount");
        List<ActiveMqQueue> queues = beans.queues();
        long messages = queues.stream().mapToLong(ActiveMqQueue::messages).sum();
        long held = queues.stream()
                .mapToLong(queue -> Math.max(0, Math.min(queue.messages(), queue.inFlight())))
                .sum();
        return new Health.Overview(
                "ActiveMQ Classic",
                broker.path("BrokerVersion").asText(),
                broker.path("BrokerName").asText(),
                Json.object()
                        .put("queues", queues.size())
                        .put(
                                "connections",
                                broker.path("CurrentConnectionsCount").asLong())
                        .put(
                                "consumers",
                                queues.stream()
                                        .mapToLong(ActiveMqQueue::consumers)
                                        .sum())
                        .put("messages", messages)
                        .put("messages_ready", messages - held)
                        .put("messages_unacknowledged", held),
                true);
    }

    public JsonNode node() {
        JsonNode broker = read(
                "BrokerName",
                "UptimeMillis",
                "MemoryLimit",
                "MemoryPercentUsage",
                "StorePercentUsage",
                "TempPercentUsage");
        return Json.object()
                .put("name", broker.path("BrokerName").asText())
                .put("running", true)
                .put("uptime", broker.path("UptimeMillis").asLong())
                .put("mem_limit", broker.path("MemoryLimit").asLong())
                .put("mem_percent", broker.path("MemoryPercentUsage").asInt())
                .put("disk_percent", broker.path("StorePercentUsage").asInt())
                .put("temp_percent", broker.path("TempPercentUsage").asInt());
    }

    /**
     * The connections by MBean name. A connection has up to two MBeans: one for its address, and one for its client id.
     */
    private Map<String, JsonNode> connectionBeans() {
        Map<String, JsonNode> found = new TreeMap<>();
        beans.ask(
                        JolokiaBeans.reading(
                                beans.broker() + ",connector=clientConnectors,connectionName=*,*",
                                "RemoteAddress",
                                "ClientId",
                                "UserName",
                                "Blocked",
                                "Slow"),
                        null)
                .forEachEntry(found::put);
        return found;
    }

    public List<JsonNode> connections() {
        Map<String, JsonNode> rows = new TreeMap<>();
        connectionBeans()
                .forEach((bean, connection) -> rows.put(
                        nameOf(connection),
                        Json.object()
                                .put("name", nameOf(connection))
                                .put("user", connection.path("UserName").textValue())
                                .put(
                                        "state",
                                        connection.path("Blocked").asBoolean()
                                                ? "blocked"
                                                : connection.path("Slow").asBoolean() ? "slow" : "running")
                                .put("protocol", bean.replaceFirst(".*connectorName=([^,]*).*", "$1"))
                                .put(
                                        "user_provided_name",
                                        connection.path("ClientId").textValue())));
        return List.copyOf(rows.values());
    }

    private static String nameOf(JsonNode connection) {
        return connection.path("RemoteAddress").asText().replaceFirst("^(tcp|ssl|nio)://", "");
    }

    public void close(String connection) {
        connectionBeans().entrySet().stream()
                .filter(bean -> nameOf(bean.getValue()).equals(connection))
                .findFirst()
                .ifPresent(bean -> run(bean.getKey(), "stop"));
    }

    /** The subscriptions that have a client now. {@code queue.type} is {@code queue} or {@code topic}. */
    public List<JsonNode> consumers() {
        Map<String, String> connections = new HashMap<>();
        connections()
                .forEach(row -> connections.put(
                        row.path("user_provided_name").asText(),
                        row.path("name").asText()));
        List<JsonNode> rows = new ArrayList<>();
        for (JsonNode bean : beans.matching(
                "endpoint=Consumer,*",
                "DestinationName",
                "DestinationQueue",
                "ClientId",
                "ConnectionId",
                "SessionId",
                "SubscriptionId",
                "Active",
                "PrefetchSize",
                "MessageCountAwaitingAcknowledge",
                "Selector",
                "Exclusive",
                "SlowConsumer",
                "UserName")) {
            String destination = bean.path("DestinationName").asText();
            if (!bean.path("Active").asBoolean() || destination.startsWith("ActiveMQ.Advisory.")) {
                continue;
            }
            ObjectNode row = Json.object()
                    .put(
                            "consumer_tag",
                            bean.path("ConnectionId").asText() + ":"
                                    + bean.path("SessionId").asText() + ":"
                                    + bean.path("SubscriptionId").asText())
                    .put(
                            "messages_unacknowledged",
                            bean.path("MessageCountAwaitingAcknowledge").asLong())
                    .put("prefetch_count", bean.path("PrefetchSize").asLong())
                    .put("exclusive", bean.path("Exclusive").asBoolean())
                    .put("activity_status", bean.path("SlowConsumer").asBoolean() ? "slow" : "up")
                    .put("selector", bean.path("Selector").textValue())
                    .put("client_id", bean.path("ClientId").textValue());
            row.putObject("queue")
                    .put("name", destination)
                    .put("type", bean.path("DestinationQueue").asBoolean() ? "queue" : "topic");
            row.putObject("channel_details")
                    .put(
                            "connection_name",
                            connections.get(bean.path("ClientId").asText()))
                    .put("user", bean.path("UserName").textValue());
            rows.add(row);
        }
        rows.sort(Comparator.comparing((JsonNode row) -> row.at("/queue/name").asText())
                .thenComparing(row -> row.path("consumer_tag").asText()));
        return rows;
    }

    /** The messages in each temporary queue, by its name. */
    public Map<String, Long> temporaryQueues() {
        Map<String, Long> queues = new TreeMap<>();
        beans.destinations("TempQueue", "Name", "QueueSize")
                .forEach(bean -> queues.put(
                        bean.path("Name").asText(), bean.path("QueueSize").asLong()));
        return queues;
    }

    public void setPaused(String queue, boolean paused) {
        run(beans.queueBean(queue), paused ? "pause" : "resume");
    }

    /** Whether a durable subscription leaves out what its own connection sends. */
    public boolean isNoLocal(String clientId, String subscription) {
        return beans
                .matching("destinationType=Topic,endpoint=Consumer,*", "ClientId", "SubscriptionName", "NoLocal")
                .stream()
                .anyMatch(bean -> bean.path("ClientId").asText().equals(clientId)
                        && bean.path("SubscriptionName").asText().equals(subscription)
                        && bean.path("NoLocal").asBoolean());
    }

    private JsonNode read(String... attributes) {
        return beans.ask(JolokiaBeans.reading(beans.broker(), attributes), null);
    }

    private void run(String bean, String operation) {
        beans.ask(Json.object().put("type", "exec").put("mbean", bean).put("operation", operation), null);
    }
}
