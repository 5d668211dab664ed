package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import mqsh.cli.driver.DeadLettering;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/** What ActiveMQ records on a dead letter. One that died in a topic has no queue to go back to. */
final class ActiveMqDeaths implements DeadLettering {
    static final String CAUSE = "dlqDeliveryFailureCause";
    /** The only mark on what a STOMP or AMQP client rejected. */
    static final String STAMP = "originalExpiration";

    static final String ORIGIN = "originalDestination";

    @Override
    public Optional<Death> deathOf(Message message) {
        FieldTable headers = message.properties().headers();
        String origin = headers.text(ORIGIN);
        if (origin == null || !origin.startsWith("queue://")) {
            return Optional.empty();
        }
        String cause = requireNonNullElse(headers.text(CAUSE), "").toLowerCase(Locale.ROOT);
        String reason = cause.contains("message expired")
                ? "expired"
                : cause.contains("redelivery") ? "delivery_limit" : "rejected";
        return Optional.of(new Death(origin.substring("queue://".length()), reason, null));
    }

    /** The broker writes no new cause over an old one. */
    @Override
    public Message forRetry(Message message) {
        MessageProperties properties = message.properties();
        return message.withProperties(properties
                .withHeader("mqsh_retried_after", properties.header(CAUSE))
                .withHeader(CAUSE, null)
                .withHeader(STAMP, null)
                .withHeader(ORIGIN, null));
    }
}
