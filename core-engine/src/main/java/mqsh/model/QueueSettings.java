package mqsh.model;

import org.jspecify.annotations.Nullable;

/**
 * What a queue's arguments and policies add up to. Of two limits the lower counts; otherwise the argument wins over
 * the policy. A limit that is not set is {@link #UNLIMITED}.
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
        long deliveryLimit) {

    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The delivery limit of a quorum queue that sets none, from RabbitMQ 4.0. */
    public static final long DEFAULT_DELIVERY_LIMIT = 20;

    public enum Overflow {
        DROP_HEAD,
        REJECT_PUBLISH,
        REJECT_PUBLISH_DLX
    }

    /** Pass {@link #DEFAULT_DELIVERY_LIMIT} for RabbitMQ 4.x, and {@link #UNLIMITED} for 3.x. */
    public static QueueSettings of(QueueDefinition queue, Policies policies, long defaultDeliveryLimit) {
        Sources sources = new Sources(queue.arguments(), policies.effectiveDefinition(queue));
        Long maxPriority = queue.arguments().integer(QueueArgument.MAX_PRIORITY.argument());
        // For this one setting, and on quorum queues alone, a policy overrides the argument.
        String imposed = queue.isQuorum() ? sources.policy().text(QueueArgument.OVERFLOW.policyKey()) : null;
        Overflow overflow = overflow(imposed == null ? sources.text(QueueArgument.OVERFLOW) : imposed, queue);
        return new QueueSettings(
                sources.limit(QueueArgument.MESSAGE_TTL, UNLIMITED),
                sources.limit(QueueArgument.EXPIRES, UNLIMITED),
                sources.limit(QueueArgument.MAX_LENGTH, UNLIMITED),
                sources.limit(QueueArgument.MAX_LENGTH_BYTES, UNLIMITED),
                overflow,
                sources.text(QueueArgument.DEAD_LETTER_EXCHANGE),
                sources.text(QueueArgument.DEAD_LETTER_ROUTING_KEY),
                queue.isQuorum()
                        && overflow == Overflow.REJECT_PUBLISH
                        && "at-least-once".equals(sources.text(QueueArgument.DEAD_LETTER_STRATEGY)),
                maxPriority == null ? 0 : maxPriority.intValue(),
                queue.arguments().flag(QueueArgument.SINGLE_ACTIVE_CONSUMER.argument()),
                queue.isQuorum() ? sources.limit(QueueArgument.DELIVERY_LIMIT, defaultDeliveryLimit) : UNLIMITED);
    }

    public boolean hasLengthLimit() {
        return maxLength != UNLIMITED || maxLengthBytes != UNLIMITED;
    }

    private static Overflow overflow(@Nullable String mode, QueueDefinition queue) {
        if ("reject-publish".equals(mode)) {
            return Overflow.REJECT_PUBLISH;
        }
        // Quorum queues accept reject-publish-dlx, but drop the head.
        return "reject-publish-dlx".equals(mode) && !queue.isQuorum()
                ? Overflow.REJECT_PUBLISH_DLX
                : Overflow.DROP_HEAD;
    }

    private record Sources(FieldTable arguments, FieldTable policy) {
        @Nullable
        FieldValue value(QueueArgument setting) {
            FieldValue declared = arguments.get(setting.argument());
            FieldValue fromPolicy = policy.get(setting.policyKey());
            return declared == null ? fromPolicy : Policies.lower(declared, fromPolicy);
        }

        long limit(QueueArgument setting, long absent) {
            if (value(setting) instanceof FieldValue.Integral number) {
                return number.value() < 0 ? UNLIMITED : number.value();
            }
            return absent;
        }

        @Nullable
        String text(QueueArgument setting) {
            return value(setting) instanceof FieldValue.Text text ? text.value() : null;
        }
    }
}
