package mqsh.model;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queue arguments that RabbitMQ knows: their types, their ranges and the queue types that take them. */
public enum QueueArgument {
    EXPIRES(1, QueueArgument.MAX_TTL_MILLIS, "classic quorum"),
    MESSAGE_TTL(0, QueueArgument.MAX_TTL_MILLIS, "classic quorum"),
    DEAD_LETTER_EXCHANGE(FieldType.STRING, "", "classic quorum"),
    DEAD_LETTER_ROUTING_KEY(FieldType.STRING, "", "classic quorum"),
    DEAD_LETTER_STRATEGY(FieldType.STRING, "at-most-once at-least-once", "quorum"),
    MAX_LENGTH(0, Long.MAX_VALUE, "classic quorum"),
    MAX_LENGTH_BYTES(0, Long.MAX_VALUE, "classic quorum stream"),
    MAX_IN_MEMORY_LENGTH(0, Long.MAX_VALUE, "classic quorum"),
    MAX_IN_MEMORY_BYTES(0, Long.MAX_VALUE, "classic quorum"),
    MAX_PRIORITY(0, 255, "classic"),
    OVERFLOW(FieldType.STRING, "drop-head reject-publish reject-publish-dlx", "classic quorum"),
    QUEUE_MODE(FieldType.STRING, "default lazy", "classic"),
    QUEUE_VERSION(1, 2, "classic"),
    SINGLE_ACTIVE_CONSUMER(FieldType.BOOL, "", "classic quorum"),
    QUEUE_TYPE(FieldType.STRING, "classic quorum stream", "classic quorum stream"),
    DELIVERY_LIMIT(-1, Long.MAX_VALUE, "quorum"),
    QUORUM_INITIAL_GROUP_SIZE(1, Long.MAX_VALUE, "quorum"),
    MAX_AGE(FieldType.STRING, "", "stream"),
    STREAM_MAX_SEGMENT_SIZE_BYTES(0, Long.MAX_VALUE, "stream"),
    INITIAL_CLUSTER_SIZE(1, Long.MAX_VALUE, "stream"),
    QUEUE_LEADER_LOCATOR(FieldType.STRING, "client-local balanced random least-leaders", "classic quorum stream");

    /** Ten years. */
    public static final long MAX_TTL_MILLIS = 315_360_000_000L;

    private final String policyKey = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final String argument = "x-" + policyKey;
    private final FieldType type;
    private final long min;
    private final long max;
    private final String choices;
    private final String queueTypes;

    QueueArgument(long min, long max, String queueTypes) {
        this(FieldType.LONG, min, max, "", queueTypes);
    }

    QueueArgument(FieldType type, String choices, String queueTypes) {
        this(type, 0, 0, choices, queueTypes);
    }

    QueueArgument(FieldType type, long min, long max, String choices, String queueTypes) {
        this.type = type;
        this.min = min;
        this.max = max;
        this.choices = choices;
        this.queueTypes = queueTypes;
    }

    public static Optional<QueueArgument> ofArgument(String name) {
        return Arrays.stream(values())
                .filter(known -> known.argument.equals(name))
                .findFirst();
    }

    /** The name in a declaration, such as {@code x-message-ttl}. */
    public String argument() {
        return argument;
    }

    /** The name in a policy, such as {@code message-ttl}. */
    String policyKey() {
        return policyKey;
    }

    public FieldType type() {
        return type;
    }

    boolean appliesTo(String queueType) {
        return List.of(queueTypes.split(" ")).contains(queueType);
    }

    /** Why RabbitMQ would refuse the value, or null if it takes it. */
    @Nullable
    String problemWith(FieldValue value) {
        if (value.canonical().type() != type) {
            String wanted = type == FieldType.LONG ? "whole number" : type.label();
            return "expected a " + wanted + ", got the " + value.type().label() + " '" + value + "'";
        }
        if (value instanceof FieldValue.Integral number && (number.value() < min || number.value() > max)) {
            return "expected " + (number.value() < min ? "at least " + min : "at most " + max) + ", got " + value;
        }
        if (type == FieldType.STRING && !Utf8.fitsShortString(value.toString())) {
            return "expected at most " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes";
        }
        if (!choices.isEmpty() && !List.of(choices.split(" ")).contains(value.toString())) {
            return "expected one of " + choices.replace(" ", ", ") + ", got '" + value + "'";
        }
        return null;
    }

    /** Why RabbitMQ would refuse this argument on the queue, or null if it takes it or the queue lacks it. */
    public @Nullable String problemOn(QueueDefinition queue) {
        FieldValue value = queue.arguments().get(argument);
        if (value == null) {
            return null;
        }
        if (this != QUEUE_TYPE && QUEUE_TYPE.appliesTo(queue.type()) && !appliesTo(queue.type())) {
            return "a " + queue.type() + " queue does not take it";
        }
        if (this == DEAD_LETTER_ROUTING_KEY && queue.arguments().get(DEAD_LETTER_EXCHANGE.argument) == null) {
            return "it needs " + DEAD_LETTER_EXCHANGE.argument;
        }
        return problemWith(value);
    }
}
