package mqsh.cli.driver.rabbitmq;

import java.util.List;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.UsedAttempts;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;

/**
 * How RabbitMQ counts failed deliveries. Before 4.3 every return counts. From 4.3 a nack does not, and a dead letter
 * keeps its count in the next quorum queue.
 */
public final class DeliveryCounts {
    private static final String FAILURES = "x-delivery-count";
    private static final String DELIVERIES = "x-acquired-count";

    private DeliveryCounts() {}

    public static boolean nackIsFree(RabbitMqVersion version) {
        return version.isAtLeast(RabbitMqVersion.V4_3);
    }

    /** The delivery limit to observe, given the lowest one that may be in force. */
    public static AllowedAttempts attempts(long limit, RabbitMqVersion version) {
        return limit == QueueSettings.UNLIMITED
                ? AllowedAttempts.UNLIMITED
                : new AllowedAttempts(limit, false, nackIsFree(version), true);
    }

    /** RabbitMQ's default delivery limit, for a queue whose settings cannot be read. */
    public static AllowedAttempts assumed(RabbitMqVersion version) {
        return new AllowedAttempts(QueueSettings.DEFAULT_DELIVERY_LIMIT, true, nackIsFree(version), true);
    }

    /** The message's failed deliveries. On a first delivery the header was set by the sender, so it is ignored. */
    public static UsedAttempts usedAttempts(Delivery delivery, RabbitMqVersion version) {
        MessageProperties properties = delivery.message().properties();
        String count = delivery.redelivered() ? String.valueOf(properties.header(FAILURES)) : "";
        if (count.isEmpty() || count.length() > 18 || !count.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return UsedAttempts.NONE;
        }
        FieldValue reason = properties.header("x-last-death-reason");
        return new UsedAttempts(
                Long.parseLong(count),
                nackIsFree(version) && FieldValue.of("delivery_limit").equals(reason));
    }

    public static boolean isCount(String header) {
        return header.equals(FAILURES) || header.equals(DELIVERIES);
    }

    /** Removes the delivery counts. They refer to the old queue, and would mislead a consumer of the resent message. */
    public static MessageProperties without(MessageProperties properties) {
        MessageProperties fresh = properties;
        for (String header : List.of(FAILURES, DELIVERIES)) {
            fresh = fresh.header(header) == null ? fresh : fresh.withHeader(header, null);
        }
        return fresh;
    }
}
