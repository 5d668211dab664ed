package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.Fields;
import mqsh.model.Policies;
import mqsh.model.Policy;
import mqsh.model.QueueDefinition;
import org.jspecify.annotations.Nullable;

/** A limit in a policy applies at once to what queues already hold, so a change of policy can act as a purge. */
record PolicyRisk(Invocation invocation, String collection) {
    /**
     * What replacing the named policy could cost, as the end of a sentence; empty if nothing.
     *
     * @param replacement null if the policy is to be deleted
     */
    String of(String name, @Nullable Policy replacement) {
        ManagementApi api = invocation.management();
        Map<String, Policy> byName = new HashMap<>();
        api.list(path(collection, api.vhost())).stream()
                .map(row -> Policy.fromTable(Json.table(row)))
                .forEach(policy -> byName.put(policy.name(), policy));
        Policies before = new Policies(byName.values(), List.of());
        byName.compute(name, (unused, old) -> replacement);
        Policies after = new Policies(byName.values(), List.of());
        String held = new Backlog(invocation, api.vhost()).in(row -> {
            QueueDefinition queue = QueueDefinition.fromTable(Json.table(row));
            return drops(before.effectiveDefinition(queue), after.effectiveDefinition(queue), row);
        });
        return held.isEmpty() ? "" : "decides the limits on " + held + ", and this change could drop some";
    }

    private static boolean drops(FieldTable before, FieldTable after, JsonNode queue) {
        // The count of a replicated queue lags, so only a classic one is known to fit.
        boolean fits = queue.path("type").asText().equals("classic")
                && queue.path("messages").asLong() <= limit(after, "max-length");
        return Stream.of("message-ttl", "expires", "max-length-bytes", "max-length")
                .filter(key -> !(fits && key.equals("max-length")))
                .anyMatch(key -> limit(after, key) < limit(before, key));
    }

    /** A limit on length drops nothing if the queue turns new messages away instead. */
    private static long limit(FieldTable definition, String key) {
        boolean rejects = key.startsWith("max-length")
                && new Fields(definition).text("overflow", "").startsWith("reject-publish");
        return rejects ? Long.MAX_VALUE : Objects.requireNonNullElse(definition.integer(key), Long.MAX_VALUE);
    }
}
