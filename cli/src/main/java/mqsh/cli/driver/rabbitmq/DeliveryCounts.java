package mqsh.cli.driver.rabbitmq;

import java.util.List;
import mqsh.cli.driver.Attempts;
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

    /** For the lowest limit that may be in force. */
    public static Attempts attempts(long limit, RabbitMqVersion version) {
        return limit == QueueSettings.UNLIMITED ? Attempts.UNLIMITED : new Attempts(limit, false, nackIsFree(version));
    }

    /** For a queue of which nothing is known. */
    public static Attempts assumed(RabbitMqVersion version) {
        return new Attempts(QueueSettings.DEFAULT_DELIVERY_LIMIT, true, nackIsFree(version));
    }

    /** On a first delivery the header is the sender's, and means nothing here. */
    public static UsedAttempts wear(Delivery delivery, RabbitMqVersion version) {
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

    /** The counts describe one stay in one queue. On a message that is sent again, an application would believe them. */
    public static MessageProperties without(MessageProperties properties) {
        MessageProperties fresh = properties;
        for (String header : List.of(FAILURES, DELIVERIES)) {
            fresh = fresh.header(header) == null ? fresh : fresh.withHeader(header, null);
        }
        return fresh;
    }
}
