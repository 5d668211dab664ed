package mqsh.server.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.SessionConsumers;
import mqsh.broker.session.Settlement;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Utf8;
import mqsh.server.http.HttpPublishing;
import mqsh.server.http.Responses;
import mqsh.server.http.WholeNumbers;

/** Publishing a message to an exchange, and getting messages from a queue. */
final class MessageRoutes {
    private static final Map<String, Settlement> ACK_MODES = new TreeMap<>(Map.of(
            "ack_requeue_false", Settlement.ACKNOWLEDGE,
            "ack_requeue_true", Settlement.REQUEUE,
            "reject_requeue_false", Settlement.REJECT,
            "reject_requeue_true", Settlement.REQUEUE_AS_FAILED));
    /** The size of a message in a response, without its body and properties. */
    private static final int ROW_BYTES = 500;

    private MessageRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .post("exchanges/:vhost/:exchange/publish", MessageRoutes::publish)
                .post("queues/:vhost/:queue/get", MessageRoutes::get);
    }

    private static HttpResponse publish(ApiRequest request) {
        String exchange = ExchangeRoutes.exchangeIn(request).name();
        DefinitionFields body = request.body();
        DefinitionFields properties = new DefinitionFields(body.table("properties"));
        FieldTable headers = properties.table("headers");
        Message message = new Message(
                exchange,
                body.text("routing_key"),
                MessageProperties.fromTable(properties.table().with("headers", headers.isEmpty() ? null : headers)),
                payload(body));
        PublishOutcome outcome = request.asClient(client -> {
            try {
                return HttpPublishing.publish(HttpPublishing.openSession(client), request.broker(), message);
            } catch (BrokerException e) {
                // RabbitMQ calls a publish without the permission a bad request.
                throw e.code() == ReplyCode.ACCESS_REFUSED ? new InvalidValueException(e.replyText()) : e;
            }
        });
        if (outcome == PublishOutcome.REFUSED) {
            throw new InvalidValueException("Unable to publish message. Check queue limits.");
        }
        return Responses.json(FieldTable.builder()
                .put("routed", outcome == PublishOutcome.ROUTED)
                .build());
    }

    private static byte[] payload(DefinitionFields body) {
        String payload = body.text("payload");
        if (oneOf(body, "payload_encoding", List.of("string", "base64")).equals("string")) {
            return payload.getBytes(UTF_8);
        }
        try {
            return Base64.getDecoder().decode(payload.replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw new InvalidValueException("the payload is not Base64: " + e.getMessage());
        }
    }

    private static HttpResponse get(ApiRequest request) {
        String queue = QueueRoutes.queueIn(request).name();
        DefinitionFields body = request.body();
        Settlement settlement = Objects.requireNonNull(ACK_MODES.get(oneOf(body, "ackmode", ACK_MODES.keySet())));
        boolean asText = oneOf(body, "encoding", List.of("auto", "base64")).equals("auto");
        int count = number(body, "count");
        int truncate = body.table().get("truncate") == null ? Integer.MAX_VALUE : number(body, "truncate");
        return request.asClient(client -> {
            SessionConsumers inbox = HttpPublishing.openSession(client).consumers();
            List<SessionConsumers.Fetched> taken = new ArrayList<>();
            long room = request.broker().limits().messageBytes() / 2;
            while (taken.size() < count && room > 0) {
                SessionConsumers.Fetched next = inbox.get(queue, false);
                if (next == null) {
                    break;
                }
                taken.add(next);
                room -= next.message().body().length
                        + next.message().properties().encoded().length
                        + ROW_BYTES;
            }
            HttpResponse response = Responses.jsonArray(taken.stream().map(each -> describe(each, asText, truncate)));
            inbox.settle(0, true, settlement);
            return response;
        });
    }

    private static FieldTable describe(SessionConsumers.Fetched fetched, boolean asText, int truncate) {
        Message message = fetched.message();
        byte[] payload = message.body().length > truncate ? Arrays.copyOf(message.body(), truncate) : message.body();
        String text = asText ? Utf8.decodeOrNull(payload) : null;
        return FieldTable.builder()
                .put("payload_bytes", message.body().length)
                .put("redelivered", fetched.redelivered())
                .put("exchange", message.exchange())
                .put("routing_key", message.routingKey())
                .put("message_count", fetched.remaining())
                .put("properties", message.properties().toTable())
                .put("payload", text == null ? Base64.getEncoder().encodeToString(payload) : text)
                .put("payload_encoding", text == null ? "base64" : "string")
                .build();
    }

    private static String oneOf(DefinitionFields body, String name, Collection<String> allowed) {
        String value = body.text(name);
        if (!allowed.contains(value)) {
            throw new InvalidValueException("'" + name + "' must be one of " + allowed + ", not '" + value + "'");
        }
        return value;
    }

    /** rabbitmqadmin sends numbers as text. */
    private static int number(DefinitionFields body, String name) {
        return (int)
                Math.min(WholeNumbers.parse(name, String.valueOf(body.table().get(name))), Integer.MAX_VALUE);
    }
}
