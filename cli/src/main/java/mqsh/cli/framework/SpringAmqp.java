package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * Spring AMQP's RepublishMessageRecoverer records a message's exchange and key, but not the queue that it was read
 * from.
 */
final class SpringAmqp implements Framework {
    /** mqsh writes a header of this name too, so it does not show that Spring handled the message. */
    static final String EXCHANGE = "x-original-exchange";

    static final String KEY = "x-original-routingKey";
    private static final String MESSAGE = "x-exception-message";
    private static final String TRACE = "x-exception-stacktrace";

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        if (!headers.has(KEY) && !headers.has(MESSAGE) && !headers.has(TRACE)) {
            return null;
        }
        String exchange = headers.text(EXCHANGE);
        String key = headers.text(KEY);
        FailureOrigin origin = exchange == null || key == null
                ? FailureOrigin.UNRECORDED
                : queues.routeOf(delivery.message().withAddress(exchange, key), delivery.queue());
        Cause root = Cause.ofJava(requireNonNullElse(headers.text(TRACE), ""));
        return new FailedMessage(
                delivery.message(),
                origin,
                Cause.of(root.reason(), requireNonNullElse(headers.text(MESSAGE), root.detail())),
                null);
    }

    @Override
    public boolean recordsFailureIn(String header) {
        return List.of(KEY, MESSAGE, TRACE).contains(header);
    }

    /** Keeps the original routing key in the same header as a retry of RabbitMQ's own dead letters does. */
    @Override
    public MessageProperties forRetry(MessageProperties properties) {
        FieldValue key = properties.header(KEY);
        return key == null ? properties : properties.withHeader(DeathHeaders.KEPT + "routing-key", key);
    }
}
