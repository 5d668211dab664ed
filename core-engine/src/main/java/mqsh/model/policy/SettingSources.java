package mqsh.model.policy;

import static mqsh.model.policy.QueueSettings.UNLIMITED;

import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings.DelayedRetry;
import mqsh.model.policy.QueueSettings.Overflow;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a queue's arguments against the policy in force. Of two limits the lower counts, and otherwise the argument
 * wins, but for the exceptions noted here. A setting is named by its key in a policy; the argument adds {@code x-}.
 *
 * @param quorumRulesForAll as on LavinMQ, whose ordinary queues have what RabbitMQ keeps for quorum queues
 */
record SettingSources(QueueDefinition queue, FieldTable policy, RabbitMqVersion version, boolean quorumRulesForAll) {
    private static final RabbitMqVersion FIRST_WITH_CONSUMER_TIMEOUTS = new RabbitMqVersion(3, 12);
    private static final long DEFAULT_SEGMENT_BYTES = 500_000_000;

    QueueSettings resolve() {
        Long maxPriority = queue.arguments().integer(QueueArgument.MAX_PRIORITY.argument());
        Overflow overflow = overflow();
        DelayedRetry retry = delayedRetry();
        long retryMin = retry == DelayedRetry.DISABLED ? 0 : lower("delayed-retry-min");
        long retryMax = retry == DelayedRetry.DISABLED ? 0 : lower("delayed-retry-max");
        return new QueueSettings(
                lower("message-ttl"),
                expires(),
                lower("max-length"),
                queue.isStream() ? policyFirst("max-length-bytes", UNLIMITED) : lower("max-length-bytes"),
                overflow,
                argumentFirst("dead-letter-exchange"),
                argumentFirst("dead-letter-routing-key"),
                queue.isQuorum()
                        && overflow == Overflow.REJECT_PUBLISH
                        && "at-least-once".equals(argumentFirst("dead-letter-strategy")),
                maxPriority == null ? 0 : maxPriority.intValue(),
                queue.arguments().flag(QueueArgument.SINGLE_ACTIVE_CONSUMER.argument()),
                hasQuorumRules() ? deliveryLimit() : UNLIMITED,
                retry,
                retryMin,
                retryMax == 0 || retryMax == UNLIMITED ? retryMin : retryMax,
                consumerTimeout(),
                maxAge(),
                policyFirst("stream-max-segment-size-bytes", DEFAULT_SEGMENT_BYTES));
    }

    private long maxAge() {
        String age = policyFirst("max-age");
        return age == null ? UNLIMITED : limit(QueueArgument.ageMillis(age).orElse(UNLIMITED));
    }

    private boolean hasQuorumRules() {
        return queue.isQuorum() || (quorumRulesForAll && !queue.isStream());
    }

    private Overflow overflow() {
        String mode = hasQuorumRules() ? policyFirst("overflow") : argumentFirst("overflow");
        if ("reject-publish".equals(mode)) {
            return Overflow.REJECT_PUBLISH;
        }
        // Quorum queues accept reject-publish-dlx, but drop the head.
        return "reject-publish-dlx".equals(mode) && !hasQuorumRules()
                ? Overflow.REJECT_PUBLISH_DLX
                : Overflow.DROP_HEAD;
    }

    private long expires() {
        Long imposed = policy.integer("expires");
        boolean policyWins = queue.isQuorum() && !version.isAtLeast(RabbitMqVersion.V4_0);
        return policyWins && imposed != null ? imposed : lower("expires");
    }

    /** RabbitMQ does not check this argument, so it may be of any type. */
    private long deliveryLimit() {
        Long imposed = policy.integer("delivery-limit");
        FieldValue argument = queue.arguments().get(QueueArgument.DELIVERY_LIMIT.argument());
        double declared = argument instanceof FieldValue.Integral whole
                ? whole.value()
                : argument instanceof FieldValue.Floating fraction ? fraction.value() : Double.POSITIVE_INFINITY;
        if (!version.isAtLeast(RabbitMqVersion.V4_0)) {
            // Before RabbitMQ 4.0 a negative limit does not mean "unlimited": the first requeue exceeds it.
            return Math.max(0, Math.min((long) declared, imposed == null ? UNLIMITED : imposed));
        }
        if (argument == null && imposed == null) {
            return queue.isQuorum() ? QueueSettings.DEFAULT_DELIVERY_LIMIT : UNLIMITED;
        }
        if (imposed != null && (argument == null || (imposed >= 0 && (declared < 0 || imposed <= declared)))) {
            return imposed < 0 ? UNLIMITED : imposed;
        }
        if (!(argument instanceof FieldValue.Integral) && version.isAtLeast(RabbitMqVersion.V4_3)) {
            return QueueSettings.DEFAULT_DELIVERY_LIMIT;
        }
        return declared < 0 ? UNLIMITED : (long) declared;
    }

    private DelayedRetry delayedRetry() {
        String type = policyFirst("delayed-retry-type");
        long min = lower("delayed-retry-min");
        if (type == null
                || min == 0
                || min == UNLIMITED
                || !queue.isQuorum()
                || !version.isAtLeast(RabbitMqVersion.V4_3)) {
            return DelayedRetry.DISABLED;
        }
        return switch (type) {
            case "all" -> DelayedRetry.ALL;
            case "failed" -> DelayedRetry.FAILED;
            case "returned" -> DelayedRetry.RETURNED;
            default -> DelayedRetry.DISABLED;
        };
    }

    /** From 4.3 only quorum queues time their consumers out. */
    private long consumerTimeout() {
        boolean applies = version.isAtLeast(RabbitMqVersion.V4_3)
                ? hasQuorumRules()
                : version.isAtLeast(FIRST_WITH_CONSUMER_TIMEOUTS);
        return applies ? lower("consumer-timeout") : UNLIMITED;
    }

    private long lower(String setting) {
        return Math.min(limit(queue.arguments().integer("x-" + setting)), limit(policy.integer(setting)));
    }

    private static long limit(@Nullable Long value) {
        // A policy can set a time so long that adding it to the clock would overflow.
        return value == null || value > UNLIMITED / 2 ? UNLIMITED : Math.max(0, value);
    }

    private @Nullable String argumentFirst(String setting) {
        String declared = queue.arguments().text("x-" + setting);
        return declared == null ? policy.text(setting) : declared;
    }

    private @Nullable String policyFirst(String setting) {
        String imposed = policy.text(setting);
        return imposed == null ? queue.arguments().text("x-" + setting) : imposed;
    }

    private long policyFirst(String setting, long unset) {
        Long imposed = policy.integer(setting);
        Long value = imposed == null ? queue.arguments().integer("x-" + setting) : imposed;
        return value == null ? unset : limit(value);
    }
}
