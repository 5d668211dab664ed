package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.activemq.ActiveMqDeaths;
import mqsh.cli.driver.artemis.ArtemisDeaths;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Reads the dead letters of every broker and framework, so one queue may hold several kinds. */
public final class FailedMessages {
    /** A message is read by the first framework whose headers it has. */
    private static final List<Framework> FRAMEWORKS = List.of(
            new EasyNetQ(),
            new NServiceBus(),
            new MassTransit(),
            new Rebus(),
            new SpringCloudStream(),
            new SpringAmqp());

    private static final Pattern ERROR_QUEUE = Pattern.compile("(?i)(^|[._-])(errors?|skipped|dlq)($|[._-])");

    private final KnownQueues queues;
    private final List<DeadLettering> brokers;

    public FailedMessages(Broker broker, KnownQueues queues) {
        this.queues = queues;
        // A protocol such as STOMP can reach any of these brokers, and passes their headers on.
        this.brokers = broker.capability(DeadLettering.class)
                .map(List::of)
                .orElseGet(() -> List.of(new DeathHeaders(), new ActiveMqDeaths(), new ArtemisDeaths()));
    }

    public FailedMessage read(Delivery delivery) {
        Message message = delivery.message();
        FailedMessage died = brokers.stream()
                .flatMap(broker -> broker.deathOf(message).stream())
                .findFirst()
                .map(death -> new FailedMessage(
                        message, FailureOrigin.of(death.queue()), Cause.of(death.reason(), null), death.time()))
                .orElse(null);
        TextHeaders headers = new TextHeaders(message.properties());
        for (Framework framework : FRAMEWORKS) {
            FailedMessage failed = framework.read(delivery, headers, queues);
            if (failed != null) {
                return dated(died == null ? failed : reconcile(failed, died));
            }
        }
        return dated(
                requireNonNullElse(died, new FailedMessage(message, FailureOrigin.UNRECORDED, Cause.UNKNOWN, null)));
    }

    /**
     * Chooses between a framework's record and the broker's. Either may be from an earlier failure, or copied from
     * another message.
     */
    private static FailedMessage reconcile(FailedMessage failed, FailedMessage died) {
        String queue = died.origin().queue();
        if (queue == null
                || ERROR_QUEUE.matcher(queue).find()
                || !failed.message().equals(died.message())) {
            return failed;
        }
        List<String> candidates = failed.origin().candidates();
        Instant failure = failed.time();
        Instant death = died.time();
        boolean diedLater = failure != null && death != null && death.isAfter(failure);
        if (candidates.contains(queue)) {
            return diedLater ? died : failed.with(died.origin());
        }
        // Delay queues and error queues cause expiry and overflow, so those reasons do not show where a consumer
        // failed.
        if (List.of("expired", "maxlen").contains(died.cause().reason())) {
            return failed;
        }
        if (diedLater || failed.origin().equals(FailureOrigin.UNRECORDED)) {
            return died;
        }
        return (failure != null && death != null) || candidates.isEmpty()
                ? failed
                : failed.with(FailureOrigin.oneOf(
                        Stream.concat(candidates.stream(), Stream.of(queue)).toList()));
    }

    /** If no time of failure was recorded, uses the time of sending. */
    private static FailedMessage dated(FailedMessage letter) {
        return letter.time() == null
                        && letter.message().properties().get(Property.TIMESTAMP) instanceof FieldValue.Timestamp sent
                        && sent.epochSeconds() >>> 33 == 0
                ? new FailedMessage(
                        letter.message(),
                        letter.origin(),
                        letter.cause(),
                        Instant.ofEpochSecond(sent.epochSeconds()),
                        letter.damage())
                : letter;
    }

    /** The message without its records of failure, so that the application handles it as a new one. */
    public Message forRetry(Message message) {
        MessageProperties properties = message.properties();
        for (Framework framework : FRAMEWORKS) {
            properties = framework.forRetry(properties);
        }
        for (String header : properties.headers().entries().keySet()) {
            if (FRAMEWORKS.stream().anyMatch(framework -> framework.recordsFailureIn(header))) {
                properties = properties.withHeader(header, null);
            }
        }
        Message retry = message.withProperties(properties);
        for (DeadLettering broker : brokers) {
            retry = broker.forRetry(retry);
        }
        return retry;
    }
}
