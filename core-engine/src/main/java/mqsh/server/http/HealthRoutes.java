package mqsh.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import mqsh.broker.Session;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.QueueDefinition;
import org.jspecify.annotations.Nullable;

/** Health checks. Those about a cluster hold for any single node that answers. */
record HealthRoutes(Map<String, InetSocketAddress> listeners) {
    private static final String ALIVENESS_QUEUE = "aliveness-test";

    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("aliveness-test/:vhost", HealthRoutes::aliveness)
                .get(
                        "health/checks/alarms health/checks/local-alarms healthchecks/node",
                        request -> verdict(request.broker().alarm().reason(), FieldTable.builder()))
                .get("health/checks/port-listener/:port", this::port)
                .get("health/checks/protocol-listener/:protocols", this::protocols)
                .get(
                        "health/checks/virtual-hosts health/checks/is-in-service health/checks/ready-to-serve-clients"
                                + " health/checks/node-is-quorum-critical health/checks/metadata-store/initialized",
                        request -> verdict(null, FieldTable.builder()));
    }

    private FullHttpResponse port(ApiRequest request) {
        if (!request.name("port").matches("[0-9]{1,5}")) {
            throw new InvalidValueException("'" + request.name("port") + "' is not a port");
        }
        int port = Integer.parseInt(request.name("port"));
        return listeners.values().stream().anyMatch(address -> address.getPort() == port)
                ? verdict(null, FieldTable.builder().put("port", port))
                : verdict("No active listener", FieldTable.builder().put("missing", port));
    }

    private FullHttpResponse protocols(ApiRequest request) {
        List<String> active =
                listeners.keySet().stream().map(NodeRoutes::protocolName).toList();
        List<String> missing = Arrays.stream(
                        request.name("protocols").toLowerCase(Locale.ROOT).split(","))
                .map(name -> NodeRoutes.protocolName(
                        name.replaceFirst("^(amqp)0[-._]?9[-._]?1$", "$1").replaceFirst("^(stomp)1[._]?[012]$", "$1")))
                .filter(name -> !active.contains(name))
                .toList();
        FieldTable.Builder details = FieldTable.builder().put("protocols", FieldValue.ofTexts(active));
        return missing.isEmpty()
                ? verdict(null, details)
                : verdict("No active listener", details.put("missing", FieldValue.ofTexts(missing)));
    }

    /** Sends a message through a queue of its own, and leaves nothing behind. */
    private static FullHttpResponse aliveness(ApiRequest request) {
        boolean arrived = request.asClient(client -> {
            String queue = ALIVENESS_QUEUE + "-" + UUID.randomUUID();
            client.declarations().declareQueue(new QueueDefinition(queue, false, true, false, FieldTable.EMPTY));
            Session session = MessageRoutes.open(client);
            MessageRoutes.publish(session, request.broker(), Message.ofText("", queue, "test_message"));
            return session.inbox().get(queue, true) != null;
        });
        return verdict(arrived ? null : "the test message did not arrive", FieldTable.builder());
    }

    private static FullHttpResponse verdict(@Nullable String failure, FieldTable.Builder details) {
        return Responses.json(
                failure == null ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE,
                details.put("status", failure == null ? "ok" : "failed")
                        .put("reason", failure)
                        .build());
    }
}
