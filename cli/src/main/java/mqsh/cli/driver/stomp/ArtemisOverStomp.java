package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import mqsh.cli.driver.ResponseTimeout;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import org.jspecify.annotations.Nullable;

/** Calls to Artemis's management address. */
final class ArtemisOverStomp implements ArtemisManagement.Operations {
    /** One for all runs, since a broker may keep every address that it has created. Each subscriber selects its own. */
    private static final String ANSWERS = ArtemisManagement.ADDRESS + ".mqsh";

    /** The answer is in its queue by the time of the receipt, so only a broker that does not manage is this slow. */
    private static final Duration AFTER_RECEIPT = Duration.ofSeconds(5);

    private final StompBroker broker;
    private volatile @Nullable String obstacle;

    ArtemisOverStomp(StompBroker broker) {
        this.broker = broker;
        this.obstacle =
                broker.endpoint.mayBeApplication() ? "an application's relay hides the broker's management" : null;
    }

    boolean isAvailable() {
        if (obstacle == null) {
            try {
                call("broker", "getVersion");
                obstacle = "";
            } catch (RefusedException failure) {
                obstacle = "this login cannot use " + ArtemisManagement.ADDRESS + " (" + failure.getMessage() + ")";
            }
        }
        return obstacle().isEmpty();
    }

    String obstacle() {
        return requireNonNullElse(obstacle, "");
    }

    @Override
    public JsonNode call(String resource, String operation, Object... arguments) {
        Frame answer = ask(link -> exchange(link, resource, operation, arguments));
        return ArtemisManagement.resultOf(
                answer.body(), "true".equals(answer.header("_AMQ_OperationSucceeded")), broker.name());
    }

    /** The broker may delete the idle address of answers just as it is subscribed to. The operations only read. */
    private Frame ask(Function<StompLink, Frame> exchange) {
        try {
            return broker.links.ask(exchange);
        } catch (RefusedException failure) {
            return broker.links.ask(exchange);
        }
    }

    private static Frame exchange(StompLink link, String resource, String operation, Object[] arguments) {
        String id = link.newId();
        String correlation = UUID.randomUUID().toString();
        Frame subscribe = Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, ANSWERS);
        subscribe.headers().put("subscription-type", "MULTICAST");
        // Artemis commits an automatic acknowledgement on another thread, which can break this session's next ACK.
        subscribe.headers().put("ack", "client-individual");
        subscribe.headers().put("selector", "JMSCorrelationID = '" + correlation + "'");
        Map<String, String> headers = new LinkedHashMap<>(Map.of(
                Frame.DESTINATION,
                ArtemisManagement.ADDRESS,
                MessageHeaders.REPLY_TO,
                ANSWERS,
                "correlation-id",
                correlation,
                "_AMQ_ResourceName",
                resource,
                "_AMQ_OperationName",
                operation));
        FrameBuffer inbox = new FrameBuffer();
        link.arrivals.deliverTo(inbox, id);
        link.send(subscribe);
        link.call(new Frame(
                Command.SEND,
                headers,
                Json.mapper().valueToTree(arguments).toString().getBytes(UTF_8)));
        Frame answer = inbox.next(ResponseTimeout.atMost(AFTER_RECEIPT));
        link.arrivals.forget(inbox);
        link.call(Frame.of(Command.UNSUBSCRIBE, "id", id));
        if (answer == null) {
            throw new RefusedException("no answer came from " + ArtemisManagement.ADDRESS);
        }
        return answer;
    }
}
