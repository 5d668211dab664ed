package mqsh.cli.driver.ajax;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * Browses a queue through Jolokia before one of ActiveMQ's servlets reads it. The servlets cannot requeue, they carry
 * only text, and the Ajax one takes every message that its selector matches.
 */
final class QueuePreview {
    /** The most messages that can be picked by id, since the selector must fit in one HTTP header. */
    private static final int MAX_PICKED = 64;

    /** A browse through Jolokia ends after this many messages, by default. */
    private static final int BROWSE_LIMIT = 400;

    private final ReadRequest request;
    private final boolean rest;
    private final @Nullable String selector;
    private Optional<JolokiaBeans> beans = Optional.empty();
    private List<JsonNode> waiting = List.of();
    private @Nullable Failure obstacle;

    /** Without {@code --api}, it asks the Jolokia on the servlet's own web server. */
    QueuePreview(Target target, Environment environment, ReadRequest request, boolean rest) {
        this.request = request;
        this.rest = rest;
        this.selector = request.options().value(DriverOption.SELECTOR).orElse(null);
        BrokerUrl url = target.url();
        BrokerUrl own = new BrokerUrl(url.scheme().replaceFirst(".*\\+", ""), null, null, url.hosts(), "", Map.of());

        try {
            beans = new Jolokia(url, target.at(url, own), environment)
                    .ofQueue(url.host().name(), request.from().name());
            waiting = browse(selector);
        } catch (Failure failure) {
            obstacle = failure;
        }
    }

    private List<JsonNode> browse(@Nullable String matching) {
        return beans.map(found -> found.browse(request.from().name(), matching)).orElse(List.of());
    }

    /** Asks again. False also if Jolokia does not answer. */
    boolean isAnyWaiting(@Nullable String matching) {
        try {
            return obstacle == null && !browse(matching).isEmpty();
        } catch (Failure failure) {
            obstacle = failure;
            return false;
        }
    }

    /** Whether a message without a body is known to be an empty text, or the user accepts the loss of other bodies. */
    boolean allowsEmptyBody() {
        return request.force()
                || waiting.stream()
                        .anyMatch(message -> "".equals(message.path("Text").textValue()));
    }

    /** Whether every wanted message was seen, and has nothing that its sender set but a body. */
    boolean showsOnlyBodies() {
        return obstacle == null
                && (waiting.size() < BROWSE_LIMIT || request.limit() <= waiting.size())
                && waiting.stream()
                        .limit(request.limit())
                        .allMatch(message ->
                                "{}".equals(message.path("PropertiesText").asText())
                                        && Stream.of("JMSCorrelationID", "JMSReplyTo", "JMSType")
                                                .noneMatch(message::hasNonNull));
    }

    /** The selector that takes the wanted messages whole and no others. Fails if there is none. */
    @Nullable
    String selector() {
        List<JsonNode> wanted = waiting.stream().limit(request.limit()).toList();
        if (!request.force()) {
            wanted.forEach(this::requireCarried);
            if (obstacle != null) {
                request.notices()
                        .accept(
                                "the servlet leaves out the body of any but a TextMessage, and mqsh cannot check for those beforehand: "
                                        + obstacle.getMessage());
            }
        }
        if (rest || request.limit() == ReadRequest.UNLIMITED || (obstacle == null && wanted.size() < request.limit())) {
            return selector;
        }
        if (obstacle == null && wanted.size() <= MAX_PICKED) {
            return wanted.stream()
                    .map(message ->
                            SelectorText.literal(message.path("JMSMessageID").asText()))
                    .collect(Collectors.joining(",", "JMSMessageID IN (", ")"));
        }
        if (request.force()) {
            return selector;
        }
        throw new RefusedException(
                        "ActiveMQ's Ajax servlet would take every message from " + request.from() + ", and mqsh can "
                                + (obstacle == null
                                        ? "pick at most " + MAX_PICKED
                                        : "pick some only through Jolokia: " + obstacle.getMessage()))
                .and("Use rest+http:// or --all; or add --force, which saves the others to a file");
    }

    private void requireCarried(JsonNode message) {
        JsonNode text = message.path("Text");
        if (!text.isTextual() || (!rest && text.asText().startsWith("<?"))) {
            throw new RefusedException("the servlet would " + (text.isTextual() ? "cut the <?...?> from" : "leave out")
                    + " the body of the message " + message.path("JMSMessageID").asText() + " in " + request.from()
                    + ", so nothing was taken. Use activemq://, or add --force");
        }
    }
}
