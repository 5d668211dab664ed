package mqsh.cli.framework;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.driver.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * MassTransit moves a message to {@code QUEUE_error} if its consumer threw, and to {@code QUEUE_skipped} if it had no
 * consumer.
 */
final class MassTransit implements Framework {
    private static final String REASON = "MT-Reason";
    private static final String ADDRESS = "MT-Fault-InputAddress";
    private static final Pattern ERROR_QUEUE = Pattern.compile("(.+)_(?:error|skipped)");
    private static final Pattern QUEUE_PARAMETER = Pattern.compile("[?&]queue=([^&]+)");
    private static final Pattern ENDPOINT = Pattern.compile("(?:\\w+://[^?]*/|(?:queue|exchange):)([^/?]+)(?:\\?.*)?");

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        String reason = headers.text(REASON);
        String address = headers.text(ADDRESS);
        if (reason == null && address == null) {
            return null;
        }
        // MassTransit records no address for a skipped message, so any fault headers on it are from an earlier failure.
        boolean skipped = "dead-letter".equals(reason);
        String queue = skipped || address == null ? besideErrorQueue(delivery) : null;
        FailureOrigin origin = FailureOrigin.of(queue == null && address != null ? queueAt(address) : queue);
        if (skipped) {
            return new FailedMessage(delivery.message(), origin, Cause.of("skipped", null), null);
        }
        String type = headers.text("MT-Fault-ExceptionType");
        return new FailedMessage(
                delivery.message(),
                origin,
                Cause.of(type == null ? reason : type, headers.text("MT-Fault-Message")),
                headers.time("MT-Fault-Timestamp"));
    }

    /**
     * The queue that the error queue is named after. The message's exchange has that name too, even if a binding led it
     * to a shared queue.
     */
    private static @Nullable String besideErrorQueue(Delivery delivery) {
        return Stream.of(delivery.message().exchange(), requireNonNullElse(delivery.queue(), ""))
                .map(ERROR_QUEUE::matcher)
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst()
                .orElse(null);
    }

    /** The queue's name in an address such as {@code rabbitmq://HOST/VHOST/NAME?OPTIONS}. */
    private static @Nullable String queueAt(String address) {
        Matcher parameter = QUEUE_PARAMETER.matcher(address);
        Matcher endpoint = ENDPOINT.matcher(address);
        String name = parameter.find() ? parameter.group(1) : endpoint.matches() ? endpoint.group(1) : null;
        try {
            return name == null ? null : URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return name;
        }
    }

    @Override
    public boolean recordsFailureIn(String header) {
        // MT-Fault-Address is the sender's: it says where faults are to be reported.
        return (header.startsWith("MT-Fault-") && !header.equals("MT-Fault-Address"))
                || header.equals(REASON)
                || header.equals("MT-Redelivery-Count");
    }
}
