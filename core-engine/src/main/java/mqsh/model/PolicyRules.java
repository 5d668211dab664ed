package mqsh.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/** What RabbitMQ demands of a policy. */
public final class PolicyRules {
    private static final List<String> TARGETS =
            List.of("all", "queues", "exchanges", "classic_queues", "quorum_queues", "streams");

    private static final Set<String> OPERATOR_KEYS = keys("expires message-ttl max-length max-length-bytes"
            + " max-in-memory-length max-in-memory-bytes delivery-limit overflow queue-version target-group-size"
            + " ha-mode ha-params ha-sync-mode queue-master-locator member-placement-tag delayed-retry-type"
            + " delayed-retry-min delayed-retry-max");

    private static final Set<String> OTHER_KEYS = keys("alternate-exchange dead-letter-exchange dead-letter-routing-key"
            + " dead-letter-strategy queue-mode max-age stream-max-segment-size-bytes stream-filter-size-bytes"
            + " initial-cluster-size queue-leader-locator consumer-timeout ha-sync-batch-size"
            + " ha-promote-on-shutdown ha-promote-on-failure federation-upstream federation-upstream-set"
            + " federation-upstream-pattern consumer-disconnected-timeout shards-per-node routing-key");

    private PolicyRules() {}

    /** Every reason for which RabbitMQ would refuse the policy. */
    public static List<String> problemsWith(Policy policy, boolean operator) {
        List<String> problems = new ArrayList<>();
        try {
            Pcre.compile(policy.pattern());
        } catch (PatternException e) {
            problems.add("the pattern '" + policy.pattern() + "' " + e.getMessage());
        }
        if (!TARGETS.contains(policy.applyTo())) {
            problems.add("apply-to must be one of " + String.join(", ", TARGETS) + ", not '" + policy.applyTo() + "'");
        }
        if (policy.definition().isEmpty()) {
            problems.add("the definition is empty");
        }
        policy.definition().entries().forEach((key, value) -> {
            String problem = problemWith(key, value, operator);
            if (problem != null) {
                problems.add("'" + key + "': " + problem);
            }
        });
        return problems;
    }

    private static @Nullable String problemWith(String key, FieldValue value, boolean operator) {
        if (!OPERATOR_KEYS.contains(key) && (operator || !OTHER_KEYS.contains(key))) {
            return "not a recognised " + (operator ? "operator " : "") + "policy setting";
        }
        if (key.equals(ExchangeDefinition.ALTERNATE_EXCHANGE) && !(value instanceof FieldValue.Text)) {
            return "expected the name of an exchange, got '" + value + "'";
        }
        return QueueArgument.ofArgument("x-" + key)
                .map(known -> known.problemWith(value))
                .orElse(null);
    }

    private static Set<String> keys(String names) {
        return Set.of(names.split(" "));
    }
}
