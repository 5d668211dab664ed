package mqsh.cli.driver.management;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.entity.Parameter;
import mqsh.topology.SecretRemoval;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.ForwardingEnd;

/**
 * A broker's shovels and federation links, without their passwords. A policymaker may read their definitions and a
 * monitoring user their states, so a row has whichever of the two the login may see.
 */
public record Forwarders(ManagementApi api, Kind kind) {
    public static final String UNKNOWN = "unknown";

    /** Completes a sentence about a shovel or an upstream that reads from an exchange. */
    public static final String OWN_QUEUE =
            "reads an exchange through a queue of its own, and what waits there would be lost";

    public enum Kind {
        SHOVEL("shovels", Parameter.SHOVEL, "shovel"),
        FEDERATION("federation-links", Parameter.UPSTREAM, "federation");

        private final String states;
        private final String component;
        private final String plugin;

        Kind(String states, String component, String plugin) {
            this.states = states;
            this.component = component;
            this.plugin = "rabbitmq_" + plugin;
        }

        public String component() {
            return component;
        }

        public String plugin() {
            return plugin;
        }

        public String plural() {
            return states.replace('-', ' ');
        }
    }

    /** Whether the states could be read, and if not, why. */
    public enum Visibility {
        SEEN,
        NEEDS_TAG,
        NEEDS_PLUGIN
    }

    /**
     * What was found.
     *
     * @param defined whether the login may read the definitions
     */
    public record Survey(List<JsonNode> rows, boolean defined, Visibility states) {}

    /** Such as {@code parameters/shovel/%2F}. */
    public String collection() {
        return path("parameters", kind.component, api.vhost());
    }

    public Survey survey(boolean allVhosts) {
        if (!allVhosts) {
            api.requireOpenVhost();
        }
        Optional<JsonNode> definitions =
                api.findIfAllowed(allVhosts ? path("parameters", kind.component) : collection());
        JsonNode states = MissingNode.getInstance();
        Visibility visibility = Visibility.SEEN;
        try {
            states = api.get(kind.states);
        } catch (RefusedException | NotFoundException failure) {
            visibility = failure instanceof RefusedException ? Visibility.NEEDS_TAG : Visibility.NEEDS_PLUGIN;
        }
        // A shovel from the configuration file belongs to no virtual host.
        List<JsonNode> rows = joined(definitions.orElse(MissingNode.getInstance()), states, visibility).stream()
                .filter(row -> allVhosts
                        || List.of("", api.vhost()).contains(row.path("vhost").asText()))
                .toList();
        return new Survey(rows, definitions.isPresent(), visibility);
    }

    /** Why the states cannot be seen. */
    public Failure whyHidden(Visibility visibility) {
        if (visibility == Visibility.NEEDS_TAG) {
            return api.lacksTag("the state of " + kind.plural(), "monitoring");
        }
        return api.identity().embedded()
                ? new UnsupportedException("the embedded broker has no " + kind.plural()
                        + ". To carry messages to another broker: mqsh move QUEUE DEST --to-url URL")
                : new UnsupportedException(api.name() + " does not report " + kind.plural() + ". Enable the plugins "
                        + kind.plugin + " and " + kind.plugin + "_management");
    }

    /** One row for each shovel or link, and one for each upstream that has no link. */
    private List<JsonNode> joined(JsonNode definitions, JsonNode states, Visibility visibility) {
        Map<List<String>, JsonNode> defined = new HashMap<>();
        definitions.forEach(row ->
                defined.put(List.of(row.path("vhost").asText(), row.path("name").asText()), row));
        Set<List<String>> silent = new HashSet<>(defined.keySet());
        List<JsonNode> rows = new ArrayList<>();
        for (JsonNode state : states) {
            List<String> key = List.of(
                    state.path("vhost").asText(),
                    state.path(kind == Kind.SHOVEL ? "name" : "upstream").asText());
            silent.remove(key);
            rows.add(row(key, defined.getOrDefault(key, MissingNode.getInstance()), state, UNKNOWN));
        }
        String otherwise = kind == Kind.FEDERATION && visibility == Visibility.SEEN ? "unused" : UNKNOWN;
        silent.forEach(
                key -> rows.add(row(key, requireNonNull(defined.get(key)), MissingNode.getInstance(), otherwise)));
        rows.sort(Comparator.comparing(row -> Stream.of("vhost", "name", "exchange", "queue")
                .map(field -> row.path(field).asText())
                .collect(joining("\0"))));
        return rows;
    }

    /** The fields are those of the state, which a shovel that is not running lacks, so its definition fills them in. */
    private static JsonNode row(List<String> key, JsonNode definition, JsonNode state, String otherwise) {
        ObjectNode row = Json.object().put("name", key.get(1)).put("vhost", key.get(0));
        row.put("state", state.path("state").asText(state.path("status").asText(otherwise)));
        definition.path("value").forEachEntry((field, value) -> row.putIfAbsent(field.replace('-', '_'), value));
        state.forEachEntry(row::putIfAbsent);
        row.remove("local_channel");
        for (String field : List.of("reason", "error")) {
            if (row.has(field)) {
                row.put(
                        field,
                        Words.withoutPasswords(row.path(field).asText())
                                .replaceAll("\\s+", " ")
                                .replaceAll("^\"|\"$", ""));
            }
        }
        return Json.tree(SecretRemoval.without(Json.table(row)));
    }

    public static boolean isRunning(JsonNode row) {
        return List.of("running", "flow").contains(row.path("state").asText());
    }

    /** Such as {@code terminated (failed to connect to destination)}. */
    public static String stateOf(JsonNode row) {
        String why = row.path("reason").asText(row.path("error").asText());
        return row.path("state").asText() + (why.isEmpty() ? "" : " (" + why + ")");
    }

    /** Where a row's messages come from and go to; empty for an upstream without a link. */
    public Optional<Forwarding> forwarding(JsonNode row, Set<String> own) {
        String name = row.path("name").asText();
        FieldTable.Builder fields = FieldTable.builder();
        Json.table(row).entries().forEach((field, value) -> fields.put(field.replace('_', '-'), value));
        if (kind == Kind.SHOVEL) {
            return row.has("src_uri") ? Optional.of(Forwarding.ofShovel(name, fields.build(), own)) : Optional.empty();
        }
        ForwardingEnd upstream = ForwardingEnd.at(fields.build().get("uri"), own);
        ForwardingEnd here = ForwardingEnd.local(row.path("vhost").asText());
        return switch (row.path("type").asText()) {
            case "exchange" ->
                Optional.of(new Forwarding(
                        Forwarding.Kind.FEDERATION,
                        name,
                        upstream.exchange(row.path("upstream_exchange").asText(), null),
                        here.exchange(row.path("exchange").asText(), null)));
            case "queue" ->
                Optional.of(new Forwarding(
                        Forwarding.Kind.FEDERATION,
                        name,
                        upstream.queue(row.path("upstream_queue").asText()),
                        here.queue(row.path("queue").asText())));
            default -> Optional.empty();
        };
    }

    /** The addresses under which a URI means this broker: those that mqsh was given, and its own ports on its own machine. */
    public static Set<String> ownAddresses(ManagementApi api, BrokerUrl url) {
        Set<String> own = new HashSet<>();
        url.hosts()
                .forEach(host -> own.add(ForwardingEnd.address(
                        host.name(), String.valueOf(host.portOr(url.scheme().equals("amqps") ? 5671 : 5672)))));
        for (JsonNode listener : api.get("overview?columns=listeners").path("listeners")) {
            if (listener.path("protocol").asText().startsWith("amqp")) {
                own.add(ForwardingEnd.address("localhost", listener.path("port").asText()));
                own.add(ForwardingEnd.address(
                        listener.path("node").asText().replaceFirst(".*@", ""),
                        listener.path("port").asText()));
            }
        }
        return own;
    }
}
