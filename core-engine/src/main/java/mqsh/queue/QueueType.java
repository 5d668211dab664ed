package mqsh.queue;

import java.util.Locale;
import java.util.Set;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import org.jspecify.annotations.Nullable;

/** The kinds of queue. A new one is a subclass of {@link MessageQueue} and a constant here. */
@SuppressWarnings("ImmutableEnumChecker") // The factory only calls a constructor.
public enum QueueType {
    CLASSIC(
            ClassicQueue::new,
            Feature.TEMPORARY,
            Feature.CONDITIONAL_DELETE,
            Feature.EXCLUSIVE_CONSUMER,
            Feature.SHARED_PREFETCH,
            Feature.GET_BESIDE_SINGLE_ACTIVE_CONSUMER),
    QUORUM(
            QuorumQueue::new,
            Feature.ANNOTATES_RETURNED,
            Feature.REPORTS_ACTIVE_CONSUMER,
            Feature.COUNTS_FAILED_DELIVERIES),
    STREAM(StreamQueue::new);

    /** What only some queue types support. */
    public enum Feature {
        /** Server-named, exclusive, auto-delete or not durable. */
        TEMPORARY,
        CONDITIONAL_DELETE,
        EXCLUSIVE_CONSUMER,
        SHARED_PREFETCH,
        GET_BESIDE_SINGLE_ACTIVE_CONSUMER,
        /** An AMQP 1.0 consumer can add annotations to a message that it returns. */
        ANNOTATES_RETURNED,
        /** An AMQP 1.0 consumer is told whether it is the active one. */
        REPORTS_ACTIVE_CONSUMER,
        COUNTS_FAILED_DELIVERIES
    }

    private interface Factory {
        MessageQueue create(long id, QueueDefinition definition, QueueSettings settings, QueueHost host);
    }

    private final String label = name().toLowerCase(Locale.ROOT);
    private final Factory factory;
    private final Set<Feature> features;

    QueueType(Factory factory, Feature... features) {
        this.factory = factory;
        this.features = Set.of(features);
    }

    /** Null for a type that this broker does not support. */
    public static @Nullable QueueType of(QueueDefinition definition) {
        for (QueueType type : values()) {
            if (type.label.equals(definition.type())) {
                return type;
            }
        }
        return null;
    }

    /** As in {@code x-queue-type}. */
    public String label() {
        return label;
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    public MessageQueue create(long id, QueueDefinition definition, QueueSettings settings, QueueHost host) {
        return factory.create(id, definition, settings, host);
    }
}
