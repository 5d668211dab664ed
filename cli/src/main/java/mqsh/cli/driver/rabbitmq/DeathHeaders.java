package mqsh.cli.driver.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.DeadLettering;
import mqsh.model.DeathMarks;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** The headers in which RabbitMQ records why and where a message was dead-lettered. */
public final class DeathHeaders implements DeadLettering {
    /** The prefix under which mqsh keeps what the broker would otherwise act on or overwrite. */
    public static final String KEPT = "x-original-";

    /** {@code x-death} begins with the latest death, which after a delay queue names that queue and not the origin. */
    @Override
    public Optional<Death> deathOf(Message message) {
        List<FieldTable> deaths = deaths(message.properties());
        FieldTable first = firstDeath(message.properties());
        Instant time = !deaths.isEmpty()
                        && deaths.get(0).get("time") instanceof FieldValue.Timestamp at
                        && at.epochSeconds() >>> 40 == 0
                ? Instant.ofEpochSecond(at.epochSeconds())
                : null;
        return Optional.ofNullable(first.text("queue"))
                .map(queue -> new Death(queue, requireNonNullElse(first.text("reason"), "unknown"), time));
    }

    /** A retry goes straight to the queue, so the address that the message first had is kept in headers. */
    @Override
    public Message forRetry(Message message) {
        FieldTable first = firstDeath(message.properties());
        MessageProperties properties = renamed(message.properties());
        // Dead-lettering removes the TTL, but over AMQP 1.0 the message still shows it.
        FieldValue expiration = properties.get(Property.EXPIRATION);
        if (expiration != null && expiration.equals(first.get("original-expiration"))) {
            properties = properties.without(Property.EXPIRATION);
        }
        if (properties.header(KEPT + "routing-key") == null
                && first.get("routing-keys") instanceof FieldValue.Array keys
                && !keys.values().isEmpty()) {
            properties = properties
                    .withHeader(KEPT + "routing-key", keys.values().get(0))
                    .withHeader(KEPT + "exchange", first.get("exchange"));
        }
        return message.withProperties(properties);
    }

    private static FieldTable firstDeath(MessageProperties properties) {
        FieldValue queue = properties.header(DeathMarks.FIRST + "queue");
        FieldTable.Builder first = FieldTable.builder();
        deaths(properties).stream()
                .filter(death -> queue == null || queue.equals(death.get("queue")))
                .reduce((later, earlier) -> earlier)
                .ifPresent(first::putAll);
        FieldValue reason = properties.header(DeathMarks.FIRST + "reason");
        if (queue != null) {
            first.put("queue", queue);
        }
        return (reason == null ? first : first.put("reason", reason)).build();
    }

    /** The entries of {@code x-death}, latest first. */
    public static List<FieldTable> deaths(MessageProperties properties) {
        return properties.header(DeathMarks.X_DEATH) instanceof FieldValue.Array entries
                ? entries.values().stream()
                        .filter(FieldTable.class::isInstance)
                        .map(FieldTable.class::cast)
                        .toList()
                : List.of();
    }

    /** Renames {@code x-death}, since RabbitMQ hides a publisher's header of that name from a stream's readers. */
    public static MessageProperties forStream(MessageProperties properties) {
        FieldValue deaths = properties.header(DeathMarks.X_DEATH);
        return deaths == null
                ? properties
                : properties.withHeader(DeathMarks.X_DEATH, null).withHeader(KEPT + "death", deaths);
    }

    /** With {@code x-death} as {@code x-original-death} and so on, so that the broker starts a new history. */
    public static MessageProperties renamed(MessageProperties properties) {
        MessageProperties renamed = properties;
        for (String name : properties.headers().entries().keySet()) {
            if (name.equals(DeathMarks.X_DEATH)
                    || name.startsWith(DeathMarks.FIRST)
                    || name.startsWith(DeathMarks.LAST)) {
                renamed = renamed.withHeader(name, null)
                        .withHeader(KEPT + name.substring("x-".length()), properties.header(name));
            }
        }
        return renamed;
    }
}
