package mqsh.cli.command.topology;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.model.Definitions;
import mqsh.model.InvalidValueException;
import mqsh.model.QueueArgument;
import mqsh.topology.Topology;
import org.jspecify.annotations.Nullable;

/** A broker's definitions, from its management API. */
record LiveDefinitions(ManagementApi api) {
    /** The virtual host that the user named. A URL that ends in none, or in "/", names none. */
    static @Nullable String chosenVhost(Invocation invocation) {
        String vhost = invocation.management().vhost();
        return invocation.target().vhost() != null || !vhost.equals(DefinitionsFile.DEFAULT_VHOST) ? vhost : null;
    }

    /** The chosen virtual host as it routes now, with the exclusive queues that an export leaves out. */
    Definitions listed() {
        return listed(List.of(api.vhost()), false);
    }

    Topology topology() {
        return Topology.of(listed(), api.vhost());
    }

    /**
     * The broker's own export. Only an administrator may have that, so anyone else gets what the listings of these
     * virtual hosts show.
     *
     * @param needsUsers then there is no such way round
     */
    Definitions exported(Collection<String> vhosts, boolean needsUsers) {
        try {
            return parse(api.get("definitions"));
        } catch (Failure failure) {
            if (needsUsers || !failure.is(ExitCode.REFUSED)) {
                throw failure;
            }
            return listed(vhosts, true);
        }
    }

    private Definitions listed(Collection<String> vhosts, boolean withParameters) {
        ObjectNode document = Json.object();
        for (String vhost : vhosts) {
            document.withArrayProperty("vhosts").addObject().put("name", vhost);
            copy(document, "exchanges", vhost, "name type durable auto_delete internal arguments");
            copy(document, "queues", vhost, "name type durable auto_delete exclusive arguments");
            copy(document, "bindings", vhost, "source destination destination_type routing_key arguments");
            copy(document, "policies", vhost, "name pattern apply-to priority definition");
            addAll(document, "operator_policies", api.find(path("operator-policies", vhost)));
        }
        for (JsonNode queue : document.path("queues")) {
            // Where a virtual host's default gave a queue its type, only this field may show it.
            String type = queue.path("type").asText("");
            if (queue instanceof ObjectNode row && (type.equals("quorum") || type.equals("stream"))) {
                row.withObjectProperty("arguments").put(QueueArgument.QUEUE_TYPE.argument(), type);
            }
        }
        if (withParameters) {
            addAll(document, "parameters", parametersIfAllowed());
        }
        return parse(document).onlyVhosts(Set.copyOf(vhosts));
    }

    private Optional<JsonNode> parametersIfAllowed() {
        try {
            return api.find("parameters");
        } catch (Failure failure) {
            if (failure.is(ExitCode.REFUSED)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private void copy(ObjectNode document, String listing, String vhost, String fields) {
        List<String> kept = List.of(fields.split(" "));
        ArrayNode rows = document.withArrayProperty(listing);
        for (JsonNode row : api.get(path(listing, vhost) + "?disable_stats=true")) {
            if (row instanceof ObjectNode object) {
                rows.add(object.retain(kept).put("vhost", vhost));
            }
        }
    }

    private static void addAll(ObjectNode document, String section, Optional<JsonNode> rows) {
        rows.ifPresent(found -> found.forEach(document.withArrayProperty(section)::add));
    }

    private Definitions parse(JsonNode document) {
        try (JsonParser parser = document.traverse()) {
            return Definitions.parse(parser);
        } catch (IOException | InvalidValueException e) {
            throw new Failure(
                    ExitCode.OTHER, api.name() + " gave definitions that cannot be read: " + e.getMessage(), e);
        }
    }
}
