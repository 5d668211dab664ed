package mqsh.model.entity;

import static mqsh.model.version.RabbitMqVersion.V4_0;
import static mqsh.model.version.RabbitMqVersion.V4_3;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.Utf8;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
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
    MAX_IN_MEMORY_LENGTH(0, Long.MAX_VALUE, "quorum"),
    MAX_IN_MEMORY_BYTES(0, Long.MAX_VALUE, "quorum"),
    MAX_PRIORITY(0, 255, "classic"),
    OVERFLOW(FieldType.STRING, "drop-head reject-publish reject-publish-dlx", "classic quorum"),
    QUEUE_MODE(FieldType.STRING, "default lazy", "classic"),
    QUEUE_VERSION(1, 2, "classic"),
    SINGLE_ACTIVE_CONSUMER(FieldType.BOOL, "", "classic quorum"),
    QUEUE_TYPE(FieldType.STRING, "classic quorum stream", "classic quorum stream"),
    DELIVERY_LIMIT(Long.MIN_VALUE, Long.MAX_VALUE, "quorum"),
    DELAYED_RETRY_TYPE(FieldType.STRING, "disabled all failed returned", "quorum"),
    DELAYED_RETRY_MIN(1, Long.MAX_VALUE, "quorum"),
    DELAYED_RETRY_MAX(1, Long.MAX_VALUE, "quorum"),
    CONSUMER_TIMEOUT(0, Long.MAX_VALUE, "quorum"),
    CONSUMER_DISCONNECTED_TIMEOUT(0, Long.MAX_VALUE, "quorum"),
    QUORUM_INITIAL_GROUP_SIZE(1, Long.MAX_VALUE, "quorum"),
    MAX_AGE(FieldType.STRING, "", "stream"),
    STREAM_MAX_SEGMENT_SIZE_BYTES(0, 3_000_000_000L, "stream"),
    STREAM_FILTER_SIZE_BYTES(16, 255, "stream"),
    INITIAL_CLUSTER_SIZE(1, Long.MAX_VALUE, "stream"),
    QUEUE_MASTER_LOCATOR(FieldType.STRING, "", "classic"),
    QUEUE_LEADER_LOCATOR(
            FieldType.STRING, "client-local balanced random least-leaders min-masters", "classic quorum stream");

    /** Ten years. */
    public static final long MAX_TTL_MILLIS = 315_360_000_000L;

    private final String argument = "x-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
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

    /** Reads an age such as {@code 7D}. A month has 30 days, and a year 365. */
    public static OptionalLong ageMillis(String age) {
        if (!age.matches("0*[1-9]\\d*[YMDhms]")) {
            return OptionalLong.empty();
        }
        long unitSeconds = switch (age.charAt(age.length() - 1)) {
            case 'Y' -> 365 * 86_400;
            case 'M' -> 30 * 86_400;
            case 'D' -> 86_400;
            case 'h' -> 3600;
            case 'm' -> 60;
            default -> 1;
        };
        // A double holds any number of digits, and the cast to long saturates instead of overflowing.
        return OptionalLong.of((long) (Double.parseDouble(age.substring(0, age.length() - 1)) * unitSeconds * 1000));
    }

    /** The name in a declaration, such as {@code x-message-ttl}. */
    public String argument() {
        return argument;
    }

    public FieldType type() {
        return type;
    }

    /** Whether its number is a time in milliseconds. */
    public boolean isDuration() {
        return switch (this) {
            case EXPIRES,
                    MESSAGE_TTL,
                    DELAYED_RETRY_MIN,
                    DELAYED_RETRY_MAX,
                    CONSUMER_TIMEOUT,
                    CONSUMER_DISCONNECTED_TIMEOUT -> true;
            default -> false;
        };
    }

    /** Whether RabbitMQ 4.3 takes any value, and ignores one that it cannot use. */
    private boolean isUnchecked() {
        return switch (this) {
            case DELIVERY_LIMIT, DELAYED_RETRY_TYPE, DELAYED_RETRY_MIN, DELAYED_RETRY_MAX, QUEUE_MODE -> true;
            default -> false;
        };
    }

    private boolean appliesTo(String queueType) {
        return List.of(queueTypes.split(" ")).contains(queueType);
    }

    /** What is wrong with the value, or null if RabbitMQ can use it. */
    public @Nullable String problemWith(FieldValue value) {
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
        if (this == MAX_AGE && ageMillis(value.toString()).isEmpty()) {
            return "expected a number and one of Y, M, D, h, m or s, got '" + value + "'";
        }
        if (this == QUEUE_TYPE && value.toString().equals(QueueDefinition.DEFAULT_TYPE)) {
            return null;
        }
        if (!choices.isEmpty() && !List.of(choices.split(" ")).contains(value.toString())) {
            return "expected one of " + choices.replace(" ", ", ") + ", got '" + value + "'";
        }
        return null;
    }

    /**
     * Why every RabbitMQ version would refuse this argument on the queue. Null if some version accepts it, or the queue
     * does not have it.
     */
    public @Nullable String problemOn(QueueDefinition queue) {
        Refusal refusal = refusalOn(queue);
        return refusal != null && refusal.holdsOn(RabbitMqVersion.UNKNOWN) ? refusal.problem() : null;
    }

    /**
     * Why some RabbitMQ version would refuse this argument on the queue. Null if all accept it, or the queue does not
     * have it.
     */
    public @Nullable Refusal refusalOn(QueueDefinition queue) {
        FieldValue value = queue.arguments().get(argument);
        if (value == null) {
            return null;
        }
        if (this != QUEUE_TYPE && QUEUE_TYPE.appliesTo(queue.type()) && !appliesTo(queue.type())) {
            String problem = "a " + queue.type() + " queue does not take it";
            return this == CONSUMER_TIMEOUT ? Refusal.from(V4_3, problem) : Refusal.always(problem);
        }
        if (this == DEAD_LETTER_ROUTING_KEY && queue.arguments().get(DEAD_LETTER_EXCHANGE.argument) == null) {
            return Refusal.always("it needs " + DEAD_LETTER_EXCHANGE.argument);
        }
        String problem = problemWith(value);
        if (problem != null) {
            return this == QUEUE_MODE ? Refusal.until(V4_3, problem) : isUnchecked() ? null : Refusal.always(problem);
        }
        if (this == QUEUE_MASTER_LOCATOR) {
            return Refusal.from(V4_3, "it is not permitted by default");
        }
        if (this == QUEUE_VERSION && value.canonical().equals(FieldValue.of(1))) {
            return Refusal.from(V4_3, "there is no version 1");
        }
        return this == QUEUE_LEADER_LOCATOR && queue.type().equals("classic")
                ? Refusal.until(V4_0, "a classic queue does not take it")
                : null;
    }
}
