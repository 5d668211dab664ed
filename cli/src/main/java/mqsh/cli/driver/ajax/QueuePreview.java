package mqsh.cli.driver.ajax;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * A look through Jolokia at what one of ActiveMQ's servlets is about to take from a queue. Neither can give a message back
 * as it was, neither carries more than text, and the Ajax one takes every message that its selector matches.
 */
final class QueuePreview {
    /** Their ids travel in one HTTP header. */
    private static final int MAX_PICKED = 64;

    private final ReadRequest request;
    private final boolean rest;
    private final @Nullable String selector;
    private List<JsonNode> waiting = List.of();
    private @Nullable Failure obstacle;

    /** Unless the user names another, it is the Jolokia of the servlet's own web server. */
    QueuePreview(Target target, Environment environment, ReadRequest request, boolean rest) {
        this.request = request;
        this.rest = rest;
        this.selector = request.options().value(DriverOption.SELECTOR).orElse(null);
        BrokerUrl url = target.url();
        BrokerUrl own = new BrokerUrl(url.scheme().replaceFirst(".*\\+", ""), null, null, url.hosts(), "", Map.of());
        String queue = request.from().name();
        try {
            waiting = new Jolokia(url, target.at(url, own), environment)
                    .ofQueue(url.host().name(), queue)
                    .map(beans -> beans.browse(queue, selector))
                    .orElse(List.of());
        } catch (Failure failure) {
            obstacle = failure;
        }
    }

    /** The selector that takes the wanted messages whole and no others. Fails if there is none. */
    @Nullable
    String selector() {
        List<JsonNode> wanted = waiting.stream().limit(request.limit()).toList();
        if (!request.force()) {
            wanted.forEach(this::requireCarried);
        }
        if (rest || request.limit() == ReadRequest.UNLIMITED || (obstacle == null && wanted.size() < request.limit())) {
            return selector;
        }
        if (obstacle == null && wanted.size() <= MAX_PICKED) {
            return wanted.stream()
                    .map(message -> "'" + message.path("JMSMessageID").asText().replace("'", "''") + "'")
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
