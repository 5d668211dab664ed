package mqsh.cli.driver.management;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.Alarms;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.model.DefinitionFields;
import mqsh.model.account.User;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/** A broker's health, from the management API. Answers are cached, so create a new instance for each check. */
public final class RabbitMqHealth implements Health, Alarms {
    private static final String NODE_FIELDS =
            "name,type,running,being_drained,uptime,rabbitmq_version,mem_used,mem_limit,mem_alarm,disk_free,disk_free_limit,disk_free_alarm,fd_used,fd_total,partitions,enabled_plugins";

    private final ManagementApi api;
    private @Nullable Overview overview;
    private @Nullable List<JsonNode> nodes;

    public RabbitMqHealth(ManagementApi api) {
        this.api = api;
    }

    /** The broker's own {@link Health}, or else one that uses its management API. */
    public static Optional<Health> orOwn(Broker broker) {
        return broker.capability(Health.class)
                .or(() -> broker.capability(ManagementApi.class).map(RabbitMqHealth::new));
    }

    public ManagementApi api() {
        return api;
    }

    @Override
    public Overview overview() {
        if (overview == null) {
            JsonNode said = api.get("overview");
            ServerIdentity server = ServerIdentity.of(said);
            ObjectNode totals = Json.object();
            for (String total : List.of(
                    "queues",
                    "exchanges",
                    "connections",
                    "channels",
                    "consumers",
                    "messages",
                    "messages_ready",
                    "messages_unacknowledged")) {
                JsonNode value = said.path(total.startsWith("messages") ? "queue_totals" : "object_totals")
                        .path(total);
                if (value.isNumber()) {
                    totals.set(total, value);
                }
            }
            // Only a monitoring user is told which node answers.
            overview = new Overview(
                    server.embedded() ? "mqsh's embedded RabbitMQ" : server.product(),
                    server.version(),
                    said.path("cluster_name").asText(),
                    totals,
                    said.has("node"));
        }
        return overview;
    }

    @Override
    public List<JsonNode> nodes() {
        if (nodes == null) {
            nodes = api.getWithTag("nodes?columns=" + NODE_FIELDS, "the nodes", "monitoring")
                    .valueStream()
                    .toList();
        }
        return nodes;
    }

    /** Uses the alarms health check, which is current and open to every API user, unlike the listing of nodes. */
    @Override
    public List<String> inEffect() {
        JsonNode health = api.health("alarms");
        if (health.path("status").asText().equals("ok")) {
            return List.of();
        }
        List<String> named = health.path("alarms")
                .valueStream()
                .map(alarm -> alarm.path("resource").asText() + " alarm on "
                        + alarm.path("node").asText())
                .toList();
        return named.isEmpty() ? List.of("alarm: " + health.path("reason").asText()) : named;
    }

    /** Each as {@code A cannot reach B}. */
    public List<String> partitions() {
        List<String> partitions = new ArrayList<>();
        for (JsonNode node : nodes()) {
            String name = node.path("name").asText();
            if (node.path("running").asBoolean() && !node.path("partitions").isArray()) {
                throw new RefusedException("node " + name + " does not report them, as when its statistics are off");
            }
            node.path("partitions").forEach(other -> partitions.add(name + " cannot reach " + other.asText()));
        }
        return partitions;
    }

    /** Refuses unless the login can see the chosen virtual host, or all. Listings silently leave out the others. */
    public void requireSightOf(boolean allVhosts) {
        if (!allVhosts) {
            api.requireOpenVhost();
            return;
        }
        if (!overview().whole()) {
            throw new RefusedException("user '" + api.user()
                    + "' cannot tell which virtual hosts there are, which needs the tag monitoring");
        }
        if (new DefinitionFields(Json.table(api.get("whoami"))).words("tags").contains(User.ADMINISTRATOR)) {
            return;
        }
        Set<String> closed = new TreeSet<>(Json.texts(api.list("vhosts"), "name"));
        api.get("exchanges?disable_stats=true&columns=vhost")
                .forEach(row -> closed.remove(row.path("vhost").asText()));
        if (!closed.isEmpty()) {
            throw new RefusedException("user '" + api.user() + "' has no permissions in "
                    + TopologyPhrases.quoted(closed, 5) + ", and sees nothing there");
        }
    }

    /** With {@code name}, {@code state} and {@code stability}. */
    public List<JsonNode> featureFlags() {
        return api.getWithTag("feature-flags", "the feature flags", "administrator")
                .valueStream()
                .toList();
    }

    /** The names of those that an upgrade needs, and that are not enabled. */
    public static List<String> lacking(List<JsonNode> featureFlags) {
        return featureFlags.stream()
                .filter(flag -> !flag.path("state").asText().equals("enabled")
                        && !flag.path("stability").asText().equals("experimental"))
                .map(flag -> flag.path("name").asText())
                .toList();
    }
}
