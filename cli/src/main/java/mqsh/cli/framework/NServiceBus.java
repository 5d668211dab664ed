package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Pattern;
import mqsh.cli.driver.Delivery;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** NServiceBus, whose endpoints all share one error queue. */
final class NServiceBus implements Framework {
    private static final String FAILED_IN = "NServiceBus.FailedQ";
    private static final String TIME = "NServiceBus.TimeOfFailure";
    private static final String EXCEPTION = "NServiceBus.ExceptionInfo.";

    /** Names the queue of a bridge that forwards retries to the endpoint's own transport. */
    private static final String BRIDGE = "ServiceControl.RetryTo";

    private static final Pattern WIRE_TIME = Pattern.compile("(\\S+) (\\d+:\\d+:\\d+):(\\d+) Z");

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        if (!headers.has(FAILED_IN)) {
            return null;
        }
        String time =
                WIRE_TIME.matcher(requireNonNullElse(headers.text(TIME), "")).replaceFirst("$1T$2.$3Z");
        return new FailedMessage(
                delivery.message(),
                FailureOrigin.of(headers.text(headers.has(BRIDGE) ? BRIDGE : FAILED_IN)),
                Cause.of(headers.text(EXCEPTION + "ExceptionType"), headers.text(EXCEPTION + "Message")),
                TextHeaders.parseTime(time));
    }

    @Override
    public boolean recordsFailureIn(String header) {
        return header.startsWith(EXCEPTION)
                || header.startsWith("NServiceBus.Retries")
                || List.of(FAILED_IN, TIME, "NServiceBus.FLRetries").contains(header);
    }

    /** The bridge learns from a header where to pass the message on. */
    @Override
    public MessageProperties forRetry(MessageProperties properties) {
        FieldValue endpoint = properties.header(FAILED_IN);
        return endpoint == null || properties.header(BRIDGE) == null
                ? properties
                : properties.withHeader("ServiceControl.TargetEndpointAddress", endpoint);
    }
}
