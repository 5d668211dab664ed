package mqsh.model.policy;

import static mqsh.model.version.RabbitMqVersion.V4_0;
import static mqsh.model.version.RabbitMqVersion.V4_3;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.version.PatternRules;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import org.jspecify.annotations.Nullable;

/** What RabbitMQ demands of a policy. */
public final class PolicyRules {
    private static final RabbitMqVersion V3_11 = new RabbitMqVersion(3, 11);

    private static final List<String> TARGETS = List.of("all", "queues", "exchanges");
    private static final List<String> QUEUE_TYPE_TARGETS = List.of("classic_queues", "quorum_queues", "streams");

    private static final Set<String> OPERATOR_KEYS = keys("expires message-ttl max-length max-length-bytes"
            + " max-in-memory-length max-in-memory-bytes delivery-limit overflow queue-version target-group-size"
            + " ha-mode ha-params ha-sync-mode queue-master-locator delayed-retry-type delayed-retry-min"
            + " delayed-retry-max");

    private static final Set<String> OTHER_KEYS = keys("alternate-exchange dead-letter-exchange dead-letter-routing-key"
            + " dead-letter-strategy queue-mode max-age stream-max-segment-size-bytes stream-filter-size-bytes"
            + " initial-cluster-size queue-leader-locator consumer-timeout ha-sync-batch-size"
            + " ha-promote-on-shutdown ha-promote-on-failure consumer-disconnected-timeout");

    /** The keys that RabbitMQ 3.10 does not know. They arrived in different releases of 3.x. */
    private static final Set<String> LATE_KEYS = keys("consumer-timeout target-group-size stream-filter-size-bytes");

    private static final Set<String> LATE_OPERATOR_KEYS =
            keys("overflow queue-version ha-mode ha-params ha-sync-mode queue-master-locator");

    private static final Map<String, String> PLUGINS_BY_KEY = Map.of(
            "federation-upstream", "federation",
            "federation-upstream-set", "federation",
            "federation-upstream-pattern", "federation",
            "shards-per-node", "sharding",
            "routing-key", "sharding");

    private PolicyRules() {}

    /** The reasons for which every RabbitMQ would refuse the policy, or for which mqsh cannot honour it. */
    public static List<String> problemsWith(Policy policy, boolean operator) {
        List<String> problems = new ArrayList<>();
        for (Refusal refusal : refusalsOf(policy, operator)) {
            if (refusal.holdsOn(RabbitMqVersion.UNKNOWN)) {
                problems.add(refusal.problem());
            }
        }
        String unreadable = PatternRules.whyUnreadable(policy.pattern());
        if (unreadable != null) {
            problems.add(unreadable);
        }
        return problems;
    }

    /** Every reason for which some RabbitMQ would refuse the policy, given the plugins that it needs. */
    public static List<Refusal> refusalsOf(Policy policy, boolean operator) {
        List<Refusal> refusals = new ArrayList<>(PatternRules.refusalsOf(policy.pattern()));
        if (QUEUE_TYPE_TARGETS.contains(policy.applyTo())) {
            refusals.add(Refusal.until(V3_11, "apply-to cannot name a type of queue"));
        } else if (!TARGETS.contains(policy.applyTo())) {
            refusals.add(Refusal.always("apply-to must be one of " + String.join(", ", TARGETS) + ", "
                    + String.join(", ", QUEUE_TYPE_TARGETS) + ", not '" + policy.applyTo() + "'"));
        }
        if (policy.definition().isEmpty()) {
            refusals.add(Refusal.always("the definition is empty"));
        }
        policy.definition().entries().forEach((key, value) -> {
            String problem = problemWith(key, value, operator);
            Refusal refusal =
                    problem == null ? byVersion(key, value, operator) : Refusal.always("'" + key + "': " + problem);
            if (refusal != null) {
                refusals.add(refusal);
            }
        });
        String retries = problemWithRetries(policy.definition());
        if (retries != null) {
            refusals.add(Refusal.always(retries));
        }
        return refusals;
    }

    /** The plugin that adds the key, such as {@code federation}, or null if RabbitMQ itself has the key. */
    public static @Nullable String pluginFor(String key) {
        return PLUGINS_BY_KEY.get(key);
    }

    private static @Nullable Refusal byVersion(String key, FieldValue value, boolean operator) {
        String unknown = "'" + key + "': not a recognised " + (operator ? "operator " : "") + "policy setting";
        if (key.startsWith("ha-")) {
            return Refusal.from(V4_0, "'" + key + "': quorum queues have replaced mirrored ones");
        }
        if (key.equals("queue-master-locator")) {
            return Refusal.from(V4_3, "'" + key + "': it is not permitted by default");
        }
        if (key.startsWith("delayed-retry-") || key.equals("consumer-disconnected-timeout")) {
            return Refusal.until(V4_3, unknown);
        }
        if (key.equals("delivery-limit") && value instanceof FieldValue.Integral limit && limit.value() < 0) {
            return Refusal.until(V4_0, "'" + key + "': it cannot be negative");
        }
        return LATE_KEYS.contains(key) || (operator && LATE_OPERATOR_KEYS.contains(key))
                ? Refusal.until(V3_11, unknown)
                : null;
    }

    private static @Nullable String problemWith(String key, FieldValue value, boolean operator) {
        if (!OPERATOR_KEYS.contains(key)
                && (operator || !(OTHER_KEYS.contains(key) || PLUGINS_BY_KEY.containsKey(key)))) {
            boolean argument = key.startsWith("x-") || key.equals("max-priority");
            return "not a recognised " + (operator ? "operator " : "") + "policy setting"
                    + (argument
                            ? " (a policy's keys have no x-, and only a queue's arguments set its type and priorities)"
                            : "");
        }
        // A policy's ranges differ from those of the argument for a few keys.
        return switch (key) {
            case ExchangeDefinition.ALTERNATE_EXCHANGE ->
                value instanceof FieldValue.Text ? null : "expected the name of an exchange, got '" + value + "'";
            case "message-ttl", "initial-cluster-size" -> QueueArgument.MAX_LENGTH.problemWith(value);
            case "expires", "target-group-size" -> QueueArgument.QUORUM_INITIAL_GROUP_SIZE.problemWith(value);
            case "queue-leader-locator" ->
                value.toString().equals("min-masters")
                        ? "'min-masters' is now called 'balanced'"
                        : QueueArgument.QUEUE_LEADER_LOCATOR.problemWith(value);
            default ->
                QueueArgument.ofArgument("x-" + key)
                        .map(known -> known.problemWith(value))
                        .orElse(null);
        };
    }

    private static @Nullable String problemWithRetries(FieldTable definition) {
        String type = definition.text("delayed-retry-type");
        Long min = definition.integer("delayed-retry-min");
        Long max = definition.integer("delayed-retry-max");
        if (type != null && !type.equals("disabled") && min == null) {
            return "'delayed-retry-type': it needs delayed-retry-min";
        }
        return min != null && max != null && max < min ? "'delayed-retry-max': it is below delayed-retry-min" : null;
    }

    private static Set<String> keys(String names) {
        return Set.of(names.split(" "));
    }
}
