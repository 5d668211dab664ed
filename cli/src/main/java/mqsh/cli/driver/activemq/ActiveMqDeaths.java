package mqsh.cli.driver.activemq;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.Destination;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/** What ActiveMQ records on a dead letter. One that died in a topic has no queue to go back to. */
public final class ActiveMqDeaths implements DeadLettering {
    public static final String CAUSE = "dlqDeliveryFailureCause";
    /** The only header that marks a message that a STOMP or AMQP client rejected. */
    public static final String STAMP = "originalExpiration";

    public static final String ORIGIN = "originalDestination";

    /** When it came into the dead-letter queue, in milliseconds since 1970. */
    public static final String TIME = "mqsh_dead_lettered_at";

    private static final String STOMP_ORIGIN = "original-destination";

    @Override
    public Optional<Death> deathOf(Message message) {
        FieldTable headers = message.properties().headers();
        String origin = headers.text(ORIGIN);
        if (origin == null && (headers.get(CAUSE) != null || headers.get(STAMP) != null)) {
            origin = headers.text(STOMP_ORIGIN);
        }
        if (origin == null || !origin.matches("(?s)(queue://|/queue/).+")) {
            return Optional.empty();
        }
        String cause = requireNonNullElse(headers.text(CAUSE), "").toLowerCase(Locale.ROOT);
        String reason = cause.contains("message expired")
                ? "expired"
                : cause.contains("redelivery") ? "delivery_limit" : "rejected";
        Long millis = headers.integer(TIME);
        return Optional.of(new Death(
                Destination.parse(origin).name(), reason, millis == null ? null : Instant.ofEpochMilli(millis)));
    }

    /** Removes the record of the death, because the broker does not overwrite an old cause with a new one. */
    @Override
    public Message forRetry(Message message) {
        MessageProperties properties = message.properties();
        return message.withProperties(properties
                .withHeader("mqsh_retried_after", properties.header(CAUSE))
                .withHeader(CAUSE, null)
                .withHeader(STAMP, null)
                .withHeader(TIME, null)
                .withHeader(STOMP_ORIGIN, null)
                .withHeader(ORIGIN, null));
    }
}
