package mqsh.model.policy;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.version.RabbitMqVersion;

/**
 * Whether a policy applies to a type of queue. RabbitMQ skips the whole policy if the type does not support one of its
 * keys.
 */
public enum PolicyFit {
    YES,
    /** On a product or a version whose rule is not known. */
    PERHAPS,
    NO;

    private static final String MIRRORING =
            "ha-mode ha-params ha-sync-mode ha-promote-on-shutdown ha-promote-on-failure queue-master-locator";
    private static final String STREAMING = "max-age stream-max-segment-size-bytes initial-cluster-size";
    private static final String IN_MEMORY = "max-in-memory-length max-in-memory-bytes";
    private static final String SELECTORS = "selector-fields selector-field-max-bytes";

    private static final Set<String> CLASSIC_3_LACKS =
            keys(STREAMING, "delivery-limit dead-letter-strategy queue-leader-locator");
    private static final Set<String> CLASSIC_4_LACKS =
            keys(STREAMING, IN_MEMORY, SELECTORS, "delivery-limit dead-letter-strategy target-group-size");
    private static final Set<String> QUORUM_LACKS = keys(MIRRORING, STREAMING, SELECTORS, "max-priority queue-mode");
    private static final Set<String> STREAM_LACKS = keys(
            MIRRORING,
            IN_MEMORY,
            SELECTORS,
            "expires message-ttl dead-letter-exchange dead-letter-routing-key dead-letter-strategy max-length",
            "max-priority overflow queue-mode delivery-limit target-group-size");

    static PolicyFit of(Policy policy, String queueType, RabbitMqVersion version) {
        String target = policy.applyTo();
        boolean forAnyType = target.equals("all") || target.equals("queues");
        if (target.equals("exchanges")) {
            return NO;
        }
        if (!version.isKnown() || !List.of("classic", "quorum", "stream").contains(queueType)) {
            // LavinMQ skips no policy, and gives its ordinary queues those for classic and for quorum queues.
            boolean plain =
                    keysLacked(policy, queueType, RabbitMqVersion.CURRENT).isEmpty();
            return forAnyType && plain ? YES : PERHAPS;
        }
        if (!targets(policy, queueType)) {
            return NO;
        }
        List<RabbitMqVersion> series = version.nearestTested();
        int skipping = 0;
        for (RabbitMqVersion tested : series) {
            skipping += keysLacked(policy, queueType, tested).isEmpty() ? 0 : 1;
        }
        if (skipping == 0) {
            return YES;
        }
        // A later release may support the key on this queue type.
        boolean newer = !RabbitMqVersion.CURRENT.isAtLeast(version);
        return skipping == series.size() && !newer ? NO : PERHAPS;
    }

    static boolean targets(Policy policy, String queueType) {
        return List.of("all", "queues", queueType.equals("stream") ? "streams" : queueType + "_queues")
                .contains(policy.applyTo());
    }

    /** The keys for which RabbitMQ skips the policy on queues of that type. */
    public static List<String> keysLacked(Policy policy, String queueType, RabbitMqVersion version) {
        Set<String> lacked = switch (queueType) {
            case "quorum" -> QUORUM_LACKS;
            case "stream" -> STREAM_LACKS;
            default -> version.isAtLeast(RabbitMqVersion.V4_0) ? CLASSIC_4_LACKS : CLASSIC_3_LACKS;
        };
        return policy.definition().entries().keySet().stream()
                .filter(lacked::contains)
                .toList();
    }

    private static Set<String> keys(String... lists) {
        return new HashSet<>(List.of(String.join(" ", lists).split(" ")));
    }
}
