package mqsh.cli.command.topology;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.model.DefinitionFields;
import mqsh.model.account.User;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyRules;
import mqsh.topology.Topology;
import mqsh.topology.diff.Change;

/** Checks that the broker has the plugins, and the login the tags, that the changes need. Each is checked once. */
final class Prerequisites {
    private final ManagementApi api;
    private final String broker;
    private final Set<String> checked = new HashSet<>();

    Prerequisites(ManagementApi api, String broker) {
        this.api = api;
        this.broker = broker;
    }

    void requireTag(Change<?> change) {
        Section<?> section = change.section();
        Object value = change.item().value();
        boolean administers = Section.ACCESS.contains(section)
                || section.equals(Section.VHOSTS)
                || section.equals(Section.OPERATOR_POLICIES)
                || (value instanceof Parameter parameter && parameter.isLimits());
        String tag = administers ? User.ADMINISTRATOR : "policymaker";
        if ((administers || value instanceof Policy || value instanceof Parameter) && checked.add("tag " + tag)) {
            List<String> tags = new DefinitionFields(Json.table(api.get("whoami"))).words("tags");
            if (!tags.contains(tag) && !tags.contains(User.ADMINISTRATOR)) {
                throw refusal(change, "needs the tag " + tag + ", which user '" + api.user() + "' lacks");
            }
        }
    }

    void requirePlugins(Change<?> change) {
        Object value = change.item().value();
        if (value instanceof ExchangeDefinition exchange
                && exchange.type().startsWith("x-")
                && checked.add("type " + exchange.type())) {
            List<String> offered = Json.texts(
                    api.get("overview").path("exchange_types").valueStream().toList(), "name");
            if (!offered.isEmpty() && !offered.contains(exchange.type())) {
                throw refusal(
                        change, "has the type " + exchange.type() + ", which " + broker + " lacks. Enable its plugin");
            }
        }
        if (value instanceof Binding binding && Topology.ON_DEMAND.contains(binding.source())) {
            String source = path("exchanges", change.item().vhost(), binding.source());
            if (checked.add(source) && api.find(source).isEmpty()) {
                throw refusal(change, "needs an exchange that " + broker + " has only once it is switched on");
            }
        }
        pluginsFor(value).filter(checked::add).forEach(plugin -> {
            if (lacks(plugin)) {
                throw refusal(change, "needs the " + plugin + " plugin, which " + broker + " lacks. Enable it");
            }
        });
    }

    private static Stream<String> pluginsFor(Object value) {
        if (value instanceof Policy policy) {
            return policy.definition().entries().keySet().stream()
                    .map(PolicyRules::pluginFor)
                    .filter(Objects::nonNull);
        }
        return value instanceof Parameter parameter ? Stream.ofNullable(parameter.plugin()) : Stream.empty();
    }

    /**
     * Only a monitoring user can list the plugins. For anyone else this is false, and the broker itself refuses later.
     */
    private boolean lacks(String plugin) {
        List<JsonNode> running = api.findIfAllowed("nodes?columns=applications").stream()
                .flatMap(JsonNode::valueStream)
                .flatMap(node -> node.path("applications").valueStream())
                .toList();
        return !running.isEmpty() && Json.texts(running, "name").stream().noneMatch(name -> name.contains(plugin));
    }

    private static Failure refusal(Change<?> change, String reason) {
        return new RefusedException(change.subject() + " " + reason + ". Nothing was changed");
    }
}
