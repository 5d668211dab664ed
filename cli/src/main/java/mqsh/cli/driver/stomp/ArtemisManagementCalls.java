package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ManagementAccess;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;

/** Calls to Artemis's management address. */
final class ArtemisManagementCalls implements ArtemisManagement.Operations {
    /**
     * The address for answers. All runs share it, since a broker may keep every address that it creates. Each
     * subscriber picks its own answers with a selector.
     */
    private static final String ANSWERS = ArtemisManagement.ADDRESS + ".mqsh";

    /** The answer is queued before the receipt is sent, so only a broker without management takes this long. */
    private static final Duration AFTER_RECEIPT = Duration.ofSeconds(5);

    private final StompBroker broker;
    final ManagementAccess access;

    ArtemisManagementCalls(StompBroker broker) {
        this.broker = broker;
        this.access = new ManagementAccess(
                this,
                broker.endpoint.mayBeApplication() ? "an application's relay hides the broker's management" : null);
    }

    @Override
    public JsonNode call(String resource, String operation, Object... arguments) {
        Frame answer = ask(connection -> exchange(connection, resource, operation, arguments));
        return ArtemisManagement.resultOf(
                answer.body(), "true".equals(answer.header("_AMQ_OperationSucceeded")), broker.name());
    }

    /**
     * Tries twice, since the broker may delete the idle address for answers just as mqsh subscribes. All operations
     * only read, so a repeat is harmless.
     */
    private Frame ask(Function<StompClientConnection, Frame> exchange) {
        try {
            return broker.connections.ask(exchange);
        } catch (RefusedException failure) {
            return broker.connections.ask(exchange);
        }
    }

    private static Frame exchange(
            StompClientConnection connection, String resource, String operation, Object[] arguments) {
        String id = connection.newId();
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
        connection.arrivals.deliverTo(inbox, id);
        connection.send(subscribe);
        connection.call(new Frame(
                Command.SEND,
                headers,
                Json.mapper().valueToTree(arguments).toString().getBytes(UTF_8)));
        Frame answer = inbox.next(ResponseTimeout.atMost(AFTER_RECEIPT));
        connection.arrivals.forget(inbox);
        connection.call(Frame.of(Command.UNSUBSCRIBE, "id", id));
        if (answer == null) {
            throw new RefusedException("no answer came from " + ArtemisManagement.ADDRESS);
        }
        return answer;
    }
}
