package mqsh.cli.framework;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.JsonValues;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** EasyNetQ's error queue holds reports in JSON, each of which wraps the failed message. */
final class EasyNetQ implements Framework {
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)^$|text|json|xml");

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        JsonNode report = reportIn(delivery.message().body());
        JsonNode text = field(report, "Message");
        JsonNode properties = field(report, "BasicProperties");
        if (!text.isTextual() || !field(report, "Exception").isTextual() || properties.isMissingNode()) {
            return null;
        }
        Cause cause = Cause.ofDotNet(field(report, "Exception").asText());
        Instant time = TextHeaders.parseTime(field(report, "DateTime").textValue());
        String queue = field(report, "Queue").textValue();
        try {
            MessageProperties own = EasyNetQProperties.read(properties);
            Message message = new Message(
                    field(report, "Exchange").asText(""),
                    field(report, "RoutingKey").asText(""),
                    own,
                    body(text.asText(), own));
            boolean damaged = text.asText().indexOf('\uFFFD') >= 0 && JsonValues.read(message.body()) == null;
            return new FailedMessage(
                    message,
                    queue == null ? queues.routeOf(message, delivery.queue()) : FailureOrigin.of(queue),
                    cause,
                    time,
                    damaged ? "whose body EasyNetQ damaged by storing it as text" : null);
        } catch (Failure | IllegalArgumentException | ArithmeticException e) {
            return new FailedMessage(
                    delivery.message(),
                    FailureOrigin.of(queue),
                    cause,
                    time,
                    "in a report of EasyNetQ whose properties cannot be read");
        }
    }

    private static JsonNode reportIn(byte[] body) {
        try {
            boolean likely =
                    body.length > 0 && body[0] == '{' && new String(body, ISO_8859_1).contains("asicProperties\"");
            return requireNonNullElse(likely ? JsonValues.read(body) : null, MissingNode.getInstance());
        } catch (Failure largerThanAnyReport) {
            return MissingNode.getInstance();
        }
    }

    /** Also finds the name with a lower-case first letter, which an application's serialiser may write. */
    static JsonNode field(JsonNode object, String name) {
        return object.path(object.has(name) ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1));
    }

    /** An application can configure EasyNetQ to store bodies in Base64. The report does not say so, so this guesses. */
    private static byte[] body(String stored, MessageProperties properties) {
        if (stored.length() % 4 == 0 && BASE64.matcher(stored).matches()) {
            byte[] decoded = Base64.getDecoder().decode(stored);
            JsonNode json = JsonValues.read(decoded);
            boolean binary = !TEXT_TYPE
                            .matcher(requireNonNullElse(properties.text(Property.CONTENT_TYPE), ""))
                            .find()
                    || requireNonNullElse(properties.text(Property.CONTENT_ENCODING), "")
                            .matches("(?i)gzip|deflate|br");
            if (binary || (json != null && json.isContainerNode())) {
                return decoded;
            }
        }
        return stored.getBytes(UTF_8);
    }

    @Override
    public boolean recordsFailureIn(String header) {
        return false;
    }
}
