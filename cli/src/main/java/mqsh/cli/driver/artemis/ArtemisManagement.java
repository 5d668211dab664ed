package mqsh.cli.driver.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.BrokerRefusedException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;

/** The operations of the broker's management address. Each fails as {@link Operations#call} does. */
public record ArtemisManagement(Operations operations) {
    public static final String ADDRESS = "activemq.management";
    private static final String BROKER = "broker";
    private static final int PAGE = 1000;
    private static final int LISTING_ATTEMPTS = 10;

    /** How one protocol calls the management address. */
    public interface Operations {
        /**
         * The operation's result: the one element of the JSON array in the answer's body.
         *
         * @param resource {@code broker}, or such as {@code queue.NAME}
         * @throws Failure a refusal if the login may not manage the broker, or the operation failed
         */
        JsonNode call(String resource, String operation, Object... arguments);
    }

    /** For {@link Operations#call}, from the body of an answer that came as text. */
    public static JsonNode resultOf(byte[] answer, boolean succeeded, String broker) {
        JsonNode result = parsed(new String(answer, UTF_8)).path(0);
        if (!succeeded) {
            throw new BrokerRefusedException(broker, result.asText());
        }
        return result;
    }

    /** The messages of a queue's row that a new consumer could be given. */
    public static long readyIn(JsonNode row) {
        return Math.max(
                0,
                row.path("messageCount").asLong()
                        - row.path("deliveringCount").asLong()
                        - row.path("scheduledCount").asLong());
    }

    /** The queues as the broker lists them, without those on which management answers arrive. */
    public List<JsonNode> queues() {
        return list("listQueues", "", "");
    }

    public List<JsonNode> addresses() {
        return list("listAddresses", "", "");
    }

    public List<JsonNode> connections() {
        return list("listConnections", "", "", "connectionID");
    }

    public List<JsonNode> consumers() {
        return list("listConsumers", "", "", "id").stream()
                .filter(row -> !row.path("queue").asText().startsWith(ADDRESS))
                .toList();
    }

    /** The consumers of one session, including that of its management answers. */
    public List<JsonNode> consumersOf(String session) {
        return list("listConsumers", "session", session, "id");
    }

    public List<JsonNode> rowsOf(String address) {
        return list("listQueues", "address", address);
    }

    /** The nodes of the broker's cluster that it knows of, including itself. Empty if it is in no cluster. */
    public JsonNode cluster() {
        return parsed(operations.call(BROKER, "listNetworkTopology"));
    }

    public Optional<JsonNode> row(String queue) {
        return list("listQueues", "name", queue).stream().findFirst();
    }

    /** Finds a queue by its own name, without {@code ADDRESS::}. */
    public Optional<ArtemisQueue> queue(String name) {
        return row(name).map(this::described);
    }

    public List<ArtemisQueue> queuesOf(String address) {
        return rowsOf(address).stream().map(this::described).toList();
    }

    private ArtemisQueue described(JsonNode row) {
        return ArtemisQueue.of(row, settings(row.path("address").asText()));
    }

    /** The address need not exist yet. */
    public AddressSettings settings(String address) {
        return new AddressSettings(parsed(operations.call(BROKER, "getAddressSettingsAsJSON", address)));
    }

    /** Whether other nodes have queues on the address too, and so may get the messages that are sent to it. */
    public boolean isClustered(String address) {
        return !names("address." + address, "getRemoteQueueNames").isEmpty();
    }

    /** How many messages the queue has been given since the broker started. */
    public long added(String queue) {
        return operations.call("queue." + queue, "getMessagesAdded").asLong();
    }

    /**
     * Whether the queue keeps the messages that are sent to it, ignoring its filter. A divert that only copies gets a
     * notice.
     */
    public DestinationFacts arrival(ArtemisQueue queue, Consumer<String> notices) {
        Optional<String> drops = queue.drops();
        try {
            return drops.or(() -> settings(queue.address()).drops())
                    .or(() -> diversion(queue, notices))
                    .map(DestinationFacts::drops)
                    .orElse(DestinationFacts.KEPT);
        } catch (RefusedException failure) {
            return DestinationFacts.unknown(failure.getMessage());
        }
    }

    /** For a protocol that cannot evaluate a queue's filter: refuses a queue that has one, or that drops messages. */
    public void requireKeepsAll(ArtemisQueue queue, Destination to, PublishRequest request) {
        arrival(queue, request.notices()).require(to, request);
        if (!queue.filter().isEmpty()) {
            DestinationFacts.drops("takes only messages with " + queue.filter()).require(to, request);
        }
    }

    private Optional<String> diversion(ArtemisQueue queue, Consumer<String> notices) {
        List<String> diverts = new ArrayList<>(names(BROKER, "getDivertNames"));
        if (!diverts.isEmpty()) {
            diverts.retainAll(names("address." + queue.address(), "getBindingNames"));
        }
        for (String divert : diverts) {
            if (operations.call("divert." + divert, "isExclusive").asBoolean()) {
                return Optional.of("is behind the exclusive divert '" + divert + "', which sends messages elsewhere");
            }
            notices.accept("the divert '" + divert + "' copies what is sent to queue '" + queue.name() + "'");
        }
        return Optional.empty();
    }

    public String name() {
        return operations.call(BROKER, "getName").asText();
    }

    public boolean isPaging(String address) {
        return operations.call("address." + address, "isPaging").asBoolean();
    }

    /** Full memory is no alarm, because the broker then pages to disk. */
    public List<String> alarms() {
        int limit = operations.call(BROKER, "getMaxDiskUsage").asInt();
        double used = 100 * operations.call(BROKER, "getDiskStoreUsage").asDouble();
        return limit >= 0 && used >= limit
                ? List.of("the disk is " + Math.round(used) + "% full, and max-disk-usage is " + limit + "%")
                : List.of();
    }

    public long purge(String queue) {
        return operations.call("queue." + queue, "removeAllMessages").asLong();
    }

    public void destroy(String queue) {
        operations.call(BROKER, "destroyQueue", queue, true);
    }

    /** Removes a message by the broker's internal id. Returns false if it is no longer in the queue. */
    public boolean remove(String queue, long message) {
        return operations.call("queue." + queue, "removeMessage", message).asBoolean();
    }

    /** The properties of each scheduled message, earliest first. The broker leaves the bodies out. */
    public List<JsonNode> scheduled(String queue) {
        return parsed(operations.call("queue." + queue, "listScheduledMessagesAsJSON"))
                .valueStream()
                .toList();
    }

    /** Makes the queue's scheduled messages due now. */
    public void deliverScheduled(String queue) {
        operations.call("queue." + queue, "deliverScheduledMessages", "");
    }

    /**
     * Moves a message in one transaction, with its schedule and past any divert. Returns false if it is no longer in
     * the queue.
     */
    public boolean move(String queue, long message, String other) {
        return operations.call("queue." + queue, "moveMessage", message, other).asBoolean();
    }

    public long moveAll(String queue, String other) {
        return operations.call("queue." + queue, "moveMessages", "", other).asLong();
    }

    private List<String> names(String resource, String operation) {
        return operations
                .call(resource, operation)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private List<JsonNode> list(String operation, String field, String value) {
        return list(operation, field, value, "name");
    }

    private List<JsonNode> list(String operation, String field, String value, String order) {
        String filter = Json.object()
                .put("field", field)
                .put("operation", field.isEmpty() ? "" : "EQUALS")
                .put("value", value)
                .put("sortColumn", order)
                .put("sortOrder", "asc")
                .toString();
        List<JsonNode> rows = new ArrayList<>();
        for (int page = 1; rows.size() == (page - 1) * PAGE; page++) {
            parsed(page(operation, filter, page)).path("data").forEach(rows::add);
        }
        rows.removeIf(row -> row.path("name").asText().startsWith(ADDRESS)
                || (!field.isEmpty() && !row.path(field).asText().equals(value)));
        return rows;
    }

    /** Retries, because the broker throws a NullPointerException if a queue is deleted while it builds a listing. */
    private JsonNode page(String operation, String filter, int number) {
        for (int attempt = 1; ; attempt++) {
            try {
                return operations.call(BROKER, operation, filter, number, PAGE);
            } catch (BrokerRefusedException refusal) {
                if (attempt == LISTING_ATTEMPTS || !refusal.reason().contains("null")) {
                    throw refusal;
                }
            }
        }
    }

    /** Many operations answer with a text that holds JSON. */
    private static JsonNode parsed(JsonNode text) {
        return parsed(text.asText());
    }

    private static JsonNode parsed(String json) {
        try {
            return Json.read(json);
        } catch (IOException e) {
            throw new RefusedException("the answer from " + ADDRESS + " is not JSON: " + Causes.reason(e), e);
        }
    }
}
