package mqsh.cli.command.topology;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.Json;
import mqsh.model.Definitions;
import mqsh.model.InvalidValueException;
import mqsh.model.definitions.Section;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueArgument;
import mqsh.model.policy.Policy;
import mqsh.topology.Topology;
import org.jspecify.annotations.Nullable;

/** A broker's definitions, from its management API. */
public record LiveDefinitions(ManagementApi api) {
    /** The virtual host that the user named. A URL that ends in none, or in "/", names none. */
    static @Nullable String chosenVhost(Invocation invocation) {
        String vhost = invocation.management().vhost();
        return invocation.target().vhost() != null || !vhost.equals(DefinitionsFile.DEFAULT_VHOST) ? vhost : null;
    }

    /** The chosen virtual host's current definitions, including the exclusive queues that an export leaves out. */
    Definitions listed() {
        return listed(List.of(api.vhost()), false);
    }

    public Topology topology() {
        return Topology.of(listed(), api.vhost());
    }

    /**
     * The broker's own export. Only an administrator may read that, so for anyone else it is built from the listings of
     * these virtual hosts, unless {@code needsUsers}.
     *
     * @param needsUsers then there is no such way round
     */
    Definitions exported(Collection<String> vhosts, boolean needsUsers) {
        try {
            return withInternalExchanges(parse(api.get("definitions")));
        } catch (RefusedException failure) {
            if (needsUsers) {
                throw failure;
            }
            return listed(vhosts, true);
        }
    }

    /**
     * Whether the login may not read shovels and upstreams, so that {@link #exported} lacks them. The embedded broker
     * has none.
     */
    boolean hidesParameters() {
        return api.findIfAllowed(path("parameters", Parameter.VHOST_LIMITS)).isEmpty()
                && !api.identity().embedded();
    }

    /** Adds the user's internal exchanges. RabbitMQ 4 exports their bindings, but not the exchanges themselves. */
    private Definitions withInternalExchanges(Definitions exported) {
        Set<List<String>> known = new HashSet<>();
        exported.items(Section.EXCHANGES)
                .forEach(item -> known.add(List.of(item.vhost(), item.value().name())));
        Definitions.Builder whole = exported.toBuilder();
        for (JsonNode row : api.get("exchanges?disable_stats=true")) {
            ExchangeDefinition exchange = ExchangeDefinition.fromTable(Json.table(row));
            String vhost = row.path("vhost").asText();
            boolean usersOwn = !exchange.isReserved() && exchange.arguments().get("x-internal-purpose") == null;
            if (exchange.internal() && usersOwn && known.add(List.of(vhost, exchange.name()))) {
                whole.add(Section.EXCHANGES, vhost, exchange);
            }
        }
        return whole.build();
    }

    private Definitions listed(Collection<String> vhosts, boolean withParameters) {
        ServerIdentity server = api.identity();
        ObjectNode document = Json.object().put("rabbitmq_version", server.rabbitMqVersion());
        // Only this listing shows the default queue type, and any user may read it for their own virtual hosts.
        Map<String, JsonNode> described = new HashMap<>();
        api.findIfAllowed("vhosts?disable_stats=true")
                .ifPresent(rows ->
                        rows.forEach(row -> described.put(row.path("name").asText(), row)));
        for (String vhost : vhosts) {
            ObjectNode entry = document.withArrayProperty("vhosts").addObject().put("name", vhost);
            JsonNode type = described.getOrDefault(vhost, entry).path("default_queue_type");
            if (type.isTextual()) {
                entry.putObject("metadata").set("default_queue_type", type);
            }
            for (JsonNode row : rows("exchanges", vhost)) {
                add(
                        document,
                        "exchanges",
                        vhost,
                        Json.tree(ApiRows.exchangeOf(row, server).toTable()));
            }
            copy(document, "queues", vhost, "name type durable auto_delete exclusive arguments");
            copy(document, "bindings", vhost, "source destination destination_type routing_key arguments");
            addPolicies(document, vhost, server, withParameters);
        }
        for (JsonNode queue : document.path("queues")) {
            // Where a virtual host's default gave a queue its type, only this field may show it.
            String type = queue.path("type").asText("");
            if (queue instanceof ObjectNode row && (type.equals("quorum") || type.equals("stream"))) {
                row.withObjectProperty("arguments").put(QueueArgument.QUEUE_TYPE.argument(), type);
            }
        }
        if (withParameters) {
            Optional<JsonNode> parameters = api.findIfAllowed("parameters");
            // The operator policies are among them, and have been added already.
            parameters.ifPresent(rows -> rows.valueStream()
                    .filter(row -> !row.path("component").asText().equals("operator_policy"))
                    .forEach(document.withArrayProperty("parameters")::add));
            if (parameters.isEmpty()) {
                // Anyone may read the limits, under another path.
                api.find("vhost-limits")
                        .ifPresent(rows -> rows.forEach(row -> document.withArrayProperty("parameters")
                                .add(((ObjectNode) row)
                                        .put("component", Parameter.VHOST_LIMITS)
                                        .put("name", "limits"))));
            }
        }
        return parse(document).onlyVhosts(Set.copyOf(vhosts));
    }

    /** @param asWritten the policies themselves are needed, for a diff or an export, and not only their effect */
    private void addPolicies(ObjectNode document, String vhost, ServerIdentity server, boolean asWritten) {
        if (asWritten
                || server.isKnown()
                || api.findIfAllowed(path("policies", vhost)).isPresent()) {
            copy(document, "policies", vhost, "name pattern apply-to priority definition");
            addAll(document, "operator_policies", api.find(path("operator-policies", vhost)));
            return;
        }
        for (String kind : List.of("exchanges", "queues")) {
            for (JsonNode row : rows(kind, vhost)) {
                Policy policy = ApiRows.policyInForce(row, kind)
                        .orElseThrow(() -> new RefusedException(
                                api.name() + " does not show its policies. Give the user the tag policymaker"));
                if (!policy.definition().isEmpty()) {
                    add(document, "policies", vhost, Json.tree(policy.toTable()));
                }
            }
        }
    }

    private void copy(ObjectNode document, String listing, String vhost, String fields) {
        List<String> kept = List.of(fields.split(" "));
        for (JsonNode row : rows(listing, vhost)) {
            if (row instanceof ObjectNode object) {
                add(document, listing, vhost, object.retain(kept));
            }
        }
    }

    private JsonNode rows(String listing, String vhost) {
        return api.get(path(listing, vhost) + "?disable_stats=true");
    }

    private static void add(ObjectNode document, String section, String vhost, JsonNode entry) {
        document.withArrayProperty(section).add(((ObjectNode) entry).put("vhost", vhost));
    }

    private static void addAll(ObjectNode document, String section, Optional<JsonNode> rows) {
        rows.ifPresent(found -> found.forEach(document.withArrayProperty(section)::add));
    }

    private Definitions parse(JsonNode document) {
        try (JsonParser parser = document.traverse()) {
            return Definitions.parse(parser);
        } catch (IOException | InvalidValueException e) {
            throw new UnexpectedException(api.name() + " gave definitions that cannot be read: " + e.getMessage(), e);
        }
    }
}
