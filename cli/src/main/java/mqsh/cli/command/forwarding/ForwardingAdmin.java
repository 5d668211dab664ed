package mqsh.cli.command.forwarding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.ApiResource;
import mqsh.cli.command.topology.LiveDefinitions;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.Item;
import mqsh.model.entity.Parameter;
import mqsh.topology.forward.FederatedEntities;
import mqsh.topology.forward.ForwardingFaults;

/** The operations that the shovel and federation commands share. */
record ForwardingAdmin(Invocation invocation, Forwarders all) {
    static ForwardingAdmin of(Invocation invocation, Forwarders.Kind kind) {
        return new ForwardingAdmin(invocation, new Forwarders(invocation.management(), kind));
    }

    private boolean isShovel() {
        return all.kind() == Forwarders.Kind.SHOVEL;
    }

    Set<String> ownAddresses() {
        return Forwarders.ownAddresses(all.api(), invocation.target().url());
    }

    /**
     * The rows, with {@code source} and {@code destination} added as text. Warns if the login cannot see the states.
     */
    List<JsonNode> rows(boolean allVhosts) {
        Forwarders.Survey survey = all.survey(allVhosts);
        if (survey.states() != Forwarders.Visibility.SEEN) {
            Failure blindness = all.whyHidden(survey.states());
            if (survey.rows().isEmpty()
                    && (!survey.defined() || survey.states() == Forwarders.Visibility.NEEDS_PLUGIN)) {
                throw blindness;
            }
            invocation.notices().warn(blindness.getMessage());
        }
        Set<String> own = survey.rows().isEmpty() ? Set.of() : ownAddresses();
        for (JsonNode row : survey.rows()) {
            String vhost = row.path("vhost").asText();
            all.forwarding(row, own)
                    .ifPresent(link -> ((ObjectNode) row)
                            .put("source", link.from().seenFrom(vhost))
                            .put("destination", link.to().seenFrom(vhost)));
        }
        return survey.rows();
    }

    /** The rows with this name, which must exist. An upstream has a row for each of its links. */
    List<JsonNode> rowsOf(String name) {
        List<JsonNode> rows = rows(false);
        List<JsonNode> named = rows.stream()
                .filter(row -> row.path("name").asText().equals(name))
                .toList();
        if (named.isEmpty()) {
            throw Suggestions.missing(
                    noun(), name, "in virtual host '" + all.api().vhost() + "'", Json.texts(rows, "name"));
        }
        return named;
    }

    private String noun() {
        return isShovel() ? "shovel" : "federation upstream";
    }

    /** The resource to change. Fails if the broker has no such plugin, or the login lacks the tag policymaker. */
    ApiResource named(String name) {
        ManagementApi api = all.api();
        if (api.identity().embedded()) {
            throw all.whyHidden(Forwarders.Visibility.NEEDS_PLUGIN);
        }
        api.requireOpenVhost();
        api.getWithTag(
                all.collection(), "or change the definitions of " + all.kind().plural(), "policymaker");
        return new ApiResource(api, noun(), all.collection(), name);
    }

    /** What stopping it would lose, as the end of a sentence. Empty if nothing. */
    String riskOfStopping(ApiResource named) {
        Parameter parameter = Parameter.fromTable(Json.table(named.get()));
        ManagementApi api = all.api();
        return ForwardingFaults.keepsOwnQueue(parameter, () -> {
                    List<Item<Parameter>> parameters = api.list("parameters").stream()
                            .map(row -> Item.of(row.path("vhost").asText(), Parameter.fromTable(Json.table(row))))
                            .toList();
                    return new FederatedEntities(new LiveDefinitions(api).topology(), parameters);
                })
                ? Forwarders.OWN_QUEUE
                : "";
    }

    void put(ApiResource named, FieldTable settings) {
        WebResponse response =
                all.api().send("PUT", named.address(), Map.of(), Json.object().set("value", Json.tree(settings)));
        if (response.status() / 100 != 2) {
            // This reason is RabbitMQ's only sign that the plugin is disabled.
            throw response.json()
                            .path("reason")
                            .asText()
                            .contains("component " + all.kind().component() + " not found")
                    ? all.whyHidden(Forwarders.Visibility.NEEDS_PLUGIN)
                    : all.api().failureOf("PUT", named.address(), response);
        }
    }
}
