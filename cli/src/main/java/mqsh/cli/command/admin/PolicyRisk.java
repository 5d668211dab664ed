package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Json;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a change of policy would drop messages. A policy's limit applies at once to what queues already
 * hold, so it can act as a purge.
 */
public record PolicyRisk(Invocation invocation, String vhost) {
    /**
     * What replacing the named policy could cost, as the end of a sentence; empty if nothing.
     *
     * @param replacement null if the policy is to be deleted
     */
    String ofReplacing(String name, boolean operator, @Nullable Policy replacement) {
        List<Policy> own = invocation.management().listPolicies(vhost, false);
        List<Policy> caps = invocation.management().listPolicies(vhost, true);
        List<Policy> changed = new ArrayList<>(operator ? caps : own);
        changed.removeIf(policy -> policy.name().equals(name));
        if (replacement != null) {
            changed.add(replacement);
        }
        List<Policies> stages =
                List.of(new Policies(own, caps), operator ? new Policies(own, changed) : new Policies(changed, caps));
        String held = atStake(stages);
        if (!held.isEmpty()) {
            return "decides the limits on " + held + ", and this change could drop some";
        }
        return own.stream().anyMatch(policy -> !federation(policy).isEmpty())
                ? unlinking(stages.get(0), stages.get(1))
                : "";
    }

    /**
     * Says which federation links the change would stop, as the end of a sentence, or is empty. A link that stops
     * deletes its queue on the upstream broker.
     */
    public String unlinking(Policies before, Policies after) {
        ManagementApi api = invocation.management();
        if (api.findIfAllowed(path("parameters", Parameter.UPSTREAM, vhost))
                .filter(JsonNode::isEmpty)
                .isPresent()) {
            return "";
        }
        List<String> unlinked = api.get(path("exchanges", vhost) + "?disable_stats=true")
                .valueStream()
                .map(row -> ExchangeDefinition.fromTable(Json.table(row)))
                .filter(exchange -> !exchange.internal()
                        && !federation(before.policyFor(exchange)).isEmpty()
                        && !federation(before.policyFor(exchange)).equals(federation(after.policyFor(exchange))))
                .map(ExchangeDefinition::name)
                .toList();
        return unlinked.isEmpty()
                ? ""
                : "would end the federation of exchange " + TopologyPhrases.quoted(unlinked, 3)
                        + ", and what waits for it at the upstream would be lost";
    }

    private static List<String> federation(@Nullable Policy policy) {
        return policy == null
                ? List.of()
                : policy.definition().entries().entrySet().stream()
                        .filter(setting -> setting.getKey().startsWith(Parameter.UPSTREAM))
                        .map(Object::toString)
                        .toList();
    }

    /**
     * The messages that could be dropped, such as {@code 3 messages in queue 'orders'}; empty if none.
     *
     * @param stages the policies that are in force now, and then each set that will be, however briefly
     */
    public String atStake(List<Policies> stages) {
        String version = invocation.management().identity().rabbitMqVersion();
        return new MessagesAtRisk(invocation, vhost).in(row -> {
            QueueDefinition queue = ApiRows.queueOf(row);
            List<QueueSettings> before = QueueSettings.candidates(queue, stages.get(0), version);
            return stages.stream().skip(1).anyMatch(stage -> {
                List<QueueSettings> after = QueueSettings.candidates(queue, stage, version);
                return !after.equals(before) && drops(before, after, row);
            });
        });
    }

    private static boolean drops(List<QueueSettings> before, List<QueueSettings> after, JsonNode row) {
        // The count of a replicated queue lags, so only a classic one is known to fit.
        long held = ApiRows.queueOf(row).type().equals("classic")
                ? row.path("messages").asLong(Long.MAX_VALUE)
                : Long.MAX_VALUE;
        // A length limit drops nothing if the queue rejects new messages instead.
        List<ToLongFunction<QueueSettings>> limits = List.of(
                QueueSettings::messageTtlMillis,
                QueueSettings::expiresMillis,
                settings -> settings.dropsHead() ? settings.maxLengthBytes() : QueueSettings.UNLIMITED,
                settings -> settings.dropsHead() && settings.maxLength() < held
                        ? settings.maxLength()
                        : QueueSettings.UNLIMITED);
        return limits.stream()
                .anyMatch(limit -> after.stream().mapToLong(limit).min().orElseThrow()
                        < before.stream().mapToLong(limit).max().orElseThrow());
    }
}
