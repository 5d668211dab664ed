package mqsh.cli.command.entity;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Json;
import mqsh.model.entity.Binding;
import mqsh.routing.ExchangeType;
import mqsh.topology.TopologyPhrases;

/**
 * Finds delayed messages that removing bindings would destroy. The broker deletes an auto-delete exchange with its last
 * binding, and a delayed-message exchange takes its messages with it.
 */
public final class DelayedMessageRisk {
    private DelayedMessageRisk() {}

    /** For deleting the queues or exchanges of these rows, which may be in several virtual hosts. */
    static String ofDeleting(Invocation invocation, List<JsonNode> rows, boolean exchanges) {
        Map<String, Set<String>> byVhost = new TreeMap<>();
        rows.forEach(row -> byVhost.computeIfAbsent(row.path("vhost").asText(""), unused -> new HashSet<>())
                .add(row.path("name").asText()));
        return byVhost.entrySet().stream()
                .map(names -> ofDeleting(invocation, names.getKey(), names.getValue(), exchanges))
                .filter(risk -> !risk.isEmpty())
                .collect(Collectors.joining(" and "));
    }

    static String ofDeleting(Invocation invocation, String vhost, Set<String> names, boolean exchanges) {
        return ofRemoving(
                invocation,
                vhost,
                binding -> binding.toExchange() == exchanges && names.contains(binding.destination()));
    }

    /**
     * Describes the messages at risk. Empty if there are none, or if there is no management API to ask.
     *
     * @param vhost empty for the chosen one
     */
    public static String ofRemoving(Invocation invocation, String vhost, Predicate<Binding> removed) {
        try {
            Set<String> doomed = invocation
                    .broker()
                    .capability(ManagementApi.class)
                    .map(api -> doomedExchanges(api.briefly(), vhost.isEmpty() ? api.vhost() : vhost, removed))
                    .orElse(Set.of());
            return doomed.isEmpty()
                    ? ""
                    : "any delayed messages in the auto-delete exchange " + TopologyPhrases.quoted(doomed, 3);
        } catch (UnreachableException | RefusedException | NotFoundException | UnexpectedException noApi) {
            return "";
        }
    }

    private static Set<String> doomedExchanges(ManagementApi api, String vhost, Predicate<Binding> removed) {
        Set<String> autoDelete = new HashSet<>();
        Set<String> delayed = new TreeSet<>();
        for (JsonNode row : api.get(path("exchanges", vhost) + "?disable_stats=true&columns=name,type,auto_delete")) {
            if (row.path("auto_delete").asBoolean()) {
                autoDelete.add(row.path("name").asText());
                if (row.path("type").asText().equals(ExchangeType.DELAYED)) {
                    delayed.add(row.path("name").asText());
                }
            }
        }
        if (delayed.isEmpty()) {
            return delayed;
        }
        Map<String, List<Binding>> surviving = api.get(path("bindings", vhost))
                .valueStream()
                .map(row -> Binding.fromTable(Json.table(row)))
                .filter(binding -> autoDelete.contains(binding.source()))
                .collect(Collectors.groupingBy(Binding::source, HashMap::new, Collectors.toList()));
        Set<String> bound = Set.copyOf(surviving.keySet());
        // A deleted exchange takes the bindings to it along, which can delete the next exchange.
        Predicate<Binding> goes = removed.or(binding -> binding.toExchange()
                && bound.contains(binding.destination())
                && !surviving.containsKey(binding.destination()));
        for (int before = -1; before != surviving.size(); ) {
            before = surviving.size();
            surviving.values().removeIf(bindings -> bindings.stream().allMatch(goes));
        }
        delayed.removeIf(name -> !bound.contains(name) || surviving.containsKey(name));
        return delayed;
    }
}
