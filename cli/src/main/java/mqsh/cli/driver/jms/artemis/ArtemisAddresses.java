package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.admin.BindingListing;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import org.apache.activemq.artemis.api.core.Pair;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.jspecify.annotations.Nullable;

/** Addresses and their queues. A multicast address is a topic, and each of its queues a subscription. */
final class ArtemisAddresses implements BindingListing, TopicAdmin {
    private static final String MULTICAST = RoutingType.MULTICAST.name();

    private final Connector connector;
    private final ConnectionPool pool;

    ArtemisAddresses(Connector connector, ConnectionPool pool) {
        this.connector = connector;
        this.pool = pool;
    }

    private List<JsonNode> queues() {
        return pool.use(lease -> CoreManagement.of(lease).queues());
    }

    private List<JsonNode> addresses() {
        return pool.use(lease -> CoreManagement.of(lease).addresses());
    }

    @Override
    public List<JsonNode> bindings(@Nullable String address, @Nullable String queue) {
        List<JsonNode> queues = queues();
        if (queue != null && !Json.texts(queues, "name").contains(queue)) {
            throw connector.missingQueue(queue, Json.texts(queues, "name"));
        }
        List<String> addresses = address == null ? List.of() : Json.texts(addresses(), "name");
        if (address != null && !addresses.contains(address)) {
            throw new NotFoundException("no address '" + address + "' on " + connector.name())
                    .and(Suggestions.didYouMean(address, addresses));
        }
        return queues.stream()
                .filter(row -> address == null || row.path("address").asText().equals(address))
                .filter(row -> queue == null || row.path("name").asText().equals(queue))
                .<JsonNode>map(row -> Json.object()
                        .put("source", row.path("address").asText())
                        .put("destination", row.path("name").asText())
                        .put("destination_type", "queue")
                        .put("routing_key", "")
                        .set(
                                "arguments",
                                ArtemisQueues.arguments(row)
                                        .put(
                                                "routing_type",
                                                row.path("routingType").asText().toLowerCase(Locale.ROOT))))
                .toList();
    }

    @Override
    public Map<String, List<Subscriber>> topics() {
        Map<String, List<Subscriber>> topics = new TreeMap<>();
        for (JsonNode address : addresses()) {
            if (address.path("routingTypes").toString().contains(MULTICAST)) {
                topics.put(address.path("name").asText(), new ArrayList<>());
            }
        }
        for (JsonNode queue : queues()) {
            if (queue.path("routingType").asText().equals(MULTICAST)) {
                topics.computeIfAbsent(queue.path("address").asText(), name -> new ArrayList<>())
                        .add(subscriber(queue));
            }
        }
        topics.remove("activemq.notifications");
        return topics;
    }

    /**
     * Splits a subscription's queue name, which is CLIENT.NAME with any dots in the two parts escaped. Other names have
     * no client.
     */
    static Pair<String, String> clientAndName(String queue) {
        return queue.replaceAll("\\\\.", "").matches("[^.]+\\.[^.]+")
                ? ActiveMQDestination.decomposeQueueNameForDurableSubscription(queue)
                : new Pair<>(null, queue);
    }

    static Subscriber subscriber(JsonNode queue) {
        String name = queue.path("name").asText();
        boolean durable = queue.path("durable").asBoolean();
        Pair<String, String> owner = durable ? clientAndName(name) : new Pair<>(null, name);
        return new Subscriber(
                owner.getB(),
                owner.getA(),
                durable,
                queue.path("consumerCount").asLong() > 0,
                queue.path("messageCount").asLong(),
                ArtemisQueues.arguments(queue).path("filter").textValue());
    }
}
