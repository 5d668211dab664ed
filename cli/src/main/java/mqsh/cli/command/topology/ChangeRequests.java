package mqsh.cli.command.topology;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.VhostSettings;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Json;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.account.TopicPermission;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.topology.SecretRemoval;
import mqsh.topology.diff.Change;

/**
 * Builds the management API's request for each change. The API's bulk import is not used: it needs an administrator,
 * silently skips some faulty entries, and does not say how far it got.
 */
final class ChangeRequests {
    private final ManagementApi api;
    /** For each source and destination, by their API path, the API's key for each binding between them. */
    private final Map<String, Map<Binding, String>> bindingNames = new HashMap<>();

    ChangeRequests(ManagementApi api) {
        this.api = api;
    }

    <T> void put(Change<T> change) {
        Item<T> item = change.item();
        if (item.value() instanceof Binding binding) {
            api.post(pathOf(item.vhost(), binding), Json.tree(binding.toTable()));
        } else if (change.kind() == Change.Kind.CHANGE && change.section().equals(Section.VHOSTS)) {
            ObjectNode settings = VhostSettings.of(api.get(pathOf(change)));
            VhostSettings.setQueueType(
                    settings, new DefinitionFields(body(change)).text("default_queue_type", "classic"));
            api.put(pathOf(change), settings);
        } else {
            api.put(pathOf(change), Json.tree(body(change)));
        }
        if (item.value() instanceof User user && hasSeveralRequests(change)) {
            Item<T> replaced = change.replaced();
            putLimits(user.name(), replaced == null ? FieldTable.EMPTY : replaced.limits(), item.limits());
        }
    }

    /** A user's limits are set one by one after the user, so such a change can be left half made. */
    static boolean hasSeveralRequests(Change<?> change) {
        Item<?> replaced = change.replaced();
        return change.section().equals(Section.USERS)
                && change.item().extras().get("limits") != null
                && !change.item().limits().equals(replaced == null ? FieldTable.EMPTY : replaced.limits());
    }

    private void putLimits(String user, FieldTable old, FieldTable wanted) {
        wanted.entries().forEach((name, value) -> {
            if (!value.equals(old.get(name))) {
                api.put(path("user-limits", user, name), Json.tree(FieldTable.EMPTY.with("value", value)));
            }
        });
        old.entries().keySet().stream()
                .filter(name -> wanted.get(name) == null)
                .forEach(name -> api.delete(path("user-limits", user, name)));
    }

    /**
     * Repeats a change whose answer was lost. A PUT is idempotent. A binding's POST is repeated only if there is
     * another node, and that node lacks the binding.
     */
    <T> void putAgain(Change<T> change, Failure doubt) {
        if (hasSeveralRequests(change)) {
            throw doubt;
        }
        if (change.item().value() instanceof Binding binding) {
            if (!api.hasSeveralHosts()) {
                throw doubt;
            }
            if (namesBetween(pathOf(change.item().vhost(), binding)).containsKey(binding)) {
                return;
            }
        }
        put(change);
    }

    <T> void delete(Change<T> change) {
        Item<T> item = change.item();
        if (item.value() instanceof Binding binding) {
            String ends = pathOf(item.vhost(), binding);
            String name = bindingNames.computeIfAbsent(ends, this::namesBetween).get(binding);
            if (name != null) {
                api.delete(ends + "/" + path(name));
            }
        } else if (item.value() instanceof TopicPermission permission) {
            api.delete(pathOf(change) + "/" + path(permission.exchange()));
        } else {
            api.delete(pathOf(change));
        }
    }

    private static <T> FieldTable body(Change<T> change) {
        Item<T> item = change.item();
        FieldTable body = change.section().toTable(item);
        Item<T> replaced = change.replaced();
        if (change.section().equals(Section.VHOSTS)) {
            // An export nests these fields under "metadata". A request needs them at the top level, with the tags as
            // one string.
            FieldTable flat = body.table("metadata").toBuilder().putAll(body).build();
            return FieldTable.builder()
                    .put("description", flat.text("description"))
                    .put(
                            "tags",
                            flat.get("tags") instanceof FieldValue.Array tags
                                    ? String.join(",", tags.texts())
                                    : flat.text("tags"))
                    .put(
                            "default_queue_type",
                            QueueDefinition.DEFAULT_TYPE.equals(flat.text("default_queue_type"))
                                    ? null
                                    : flat.text("default_queue_type"))
                    .build();
        }
        if (replaced != null
                && replaced.value() instanceof User old
                && item.value() instanceof User user
                && user.password().base64().isEmpty()) {
            // A file without secrets must not erase the user's password.
            return new User(user.name(), old.password(), user.tags()).toTable();
        }
        if (replaced != null
                && replaced.value() instanceof Parameter old
                && item.value() instanceof Parameter parameter) {
            return body.with("value", SecretRemoval.restored(parameter.value(), old.value()));
        }
        return body;
    }

    private Map<Binding, String> namesBetween(String ends) {
        Map<Binding, String> names = new HashMap<>();
        for (JsonNode row : api.get(ends)) {
            names.put(
                    Binding.fromTable(Json.table(row)),
                    row.path("properties_key").asText());
        }
        return names;
    }

    private static <T> String pathOf(Change<T> change) {
        Section<T> section = change.section();
        Item<T> item = change.item();
        List<String> segments = new ArrayList<>(List.of(section.key().replace('_', '-')));
        if (item.value() instanceof Parameter parameter) {
            segments.addAll(List.of(parameter.component(), item.vhost(), parameter.name()));
        } else {
            if (section.belongsToVhost()) {
                segments.add(item.vhost());
            }
            segments.add(section.namesOf(item.value()).get(0));
        }
        return path(segments.toArray(new String[0]));
    }

    private static String pathOf(String vhost, Binding binding) {
        return path("bindings", vhost, "e", binding.source(), binding.toExchange() ? "e" : "q", binding.destination());
    }
}
