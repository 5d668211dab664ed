package mqsh.model.policy;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/**
 * The settings that result from a queue's arguments and policies. A limit that is not set is {@link #UNLIMITED}.
 *
 * @param deliveryLimit how often a message may come back; the version's default is included
 * @param delayedRetryMinMillis 0 while delayed retries are disabled, and so is the maximum
 * @param consumerTimeoutMillis {@link #UNLIMITED} leaves the node's own time-out in force, by default 30 minutes
 * @param maxAgeMillis how long a stream keeps a segment after its last message
 */
public record QueueSettings(
        long messageTtlMillis,
        long expiresMillis,
        long maxLength,
        long maxLengthBytes,
        Overflow overflow,
        @Nullable String deadLetterExchange,
        @Nullable String deadLetterRoutingKey,
        boolean deadLettersAtLeastOnce,
        int maxPriority,
        boolean singleActiveConsumer,
        long deliveryLimit,
        DelayedRetry delayedRetry,
        long delayedRetryMinMillis,
        long delayedRetryMaxMillis,
        long consumerTimeoutMillis,
        long maxAgeMillis,
        long maxSegmentBytes) {

    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The delivery limit of a quorum queue that sets none, from RabbitMQ 4.0. */
    public static final long DEFAULT_DELIVERY_LIMIT = 20;

    public enum Overflow {
        DROP_HEAD,
        REJECT_PUBLISH,
        REJECT_PUBLISH_DLX
    }

    /** Which requeued messages of a quorum queue wait before they are redelivered, from RabbitMQ 4.3. */
    public enum DelayedRetry {
        DISABLED,
        ALL,
        /** Those whose requeue counts as a failed delivery. */
        FAILED,
        /** Those whose requeue does not count as a failed delivery. */
        RETURNED
    }

    /** The settings on {@link Policies#version}. If policies tie, the first by name applies. */
    public static QueueSettings of(QueueDefinition queue, Policies policies) {
        return new SettingSources(queue, policies.effectiveDefinition(queue), policies.version(), false).resolve();
    }

    /**
     * Each set of settings that may be in force on a broker's queue; never none. There are several when policies tie,
     * when a pattern cannot be evaluated, or when the rules of the product or version are not known.
     *
     * @param rabbitMqVersion such as {@code 4.3.6}; empty for another product
     */
    public static List<QueueSettings> candidates(QueueDefinition queue, Policies policies, String rabbitMqVersion) {
        RabbitMqVersion version = RabbitMqVersion.parse(rabbitMqVersion);
        List<QueueSettings> candidates = new ArrayList<>();
        for (FieldTable definition : policies.possibleDefinitions(queue, version)) {
            if (version.isKnown()) {
                candidates.add(new SettingSources(queue, definition, version, false).resolve());
                continue;
            }
            for (RabbitMqVersion like : version.nearestTested()) {
                candidates.add(new SettingSources(queue, definition, like, false).resolve());
                candidates.add(new SettingSources(queue, definition, like, true).resolve());
            }
        }
        // A record's first hashCode costs a one-shot command 10 ms.
        return List.copyOf(candidates.size() == 1 ? candidates : new LinkedHashSet<>(candidates));
    }

    public boolean hasLengthLimit() {
        return maxLength != UNLIMITED || maxLengthBytes != UNLIMITED;
    }

    /** Whether a message that arrives can push an older one out. On a stream, the limit is its retention. */
    public boolean dropsHead() {
        return hasLengthLimit() && overflow == Overflow.DROP_HEAD;
    }
}
