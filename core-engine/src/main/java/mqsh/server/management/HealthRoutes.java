package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import mqsh.broker.BrokerNode;
import mqsh.broker.session.ClientSession;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.entity.QueueDefinition;
import mqsh.server.http.HttpPublishing;
import mqsh.server.http.Responses;
import org.jspecify.annotations.Nullable;

/** Health checks. The checks of a cluster always pass, since there is one node. */
record HealthRoutes(Map<String, InetSocketAddress> listeners, List<Path> certificates) {
    private static final String ALIVENESS_QUEUE = "aliveness-test";
    private static final String LEADERLESS = "health/checks/quorum-queues-without-elected-leaders/";
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "days", ChronoUnit.DAYS, "weeks", ChronoUnit.WEEKS, "months", ChronoUnit.MONTHS, "years", ChronoUnit.YEARS);

    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("aliveness-test/:vhost", HealthRoutes::aliveness)
                .get(
                        "health/checks/alarms health/checks/local-alarms healthchecks/node healthchecks/node/:node",
                        request -> verdict(request.broker().alarm().reason(), FieldTable.builder()))
                .get("health/checks/certificate-expiration/:within/:unit", this::expiration)
                .get(
                        "health/checks/below-node-connection-limit health/checks/ready-to-serve-clients",
                        request -> verdict(
                                request.broker().clients().size()
                                                < request.broker().limits().connections()
                                        ? null
                                        : "node connection limit is reached",
                                FieldTable.builder()))
                .get(
                        LEADERLESS + "all-vhosts " + LEADERLESS + "all-vhosts/pattern/:pattern " + LEADERLESS
                                + "vhost/:vhost " + LEADERLESS + "vhost/:vhost/pattern/:pattern",
                        request -> verdict(null, FieldTable.builder()))
                .get("health/checks/port-listener/:port", this::port)
                .get("health/checks/protocol-listener/:protocols", this::protocols)
                .get(
                        "health/checks/virtual-hosts health/checks/is-in-service health/checks/reached-target-cluster-size"
                                + " health/checks/node-is-quorum-critical health/checks/metadata-store/initialized"
                                + " health/checks/metadata-store/initialized/with-data",
                        request -> verdict(null, FieldTable.builder()));
    }

    private HttpResponse port(ApiRequest request) {
        if (!request.name("port").matches("[0-9]{1,5}")) {
            throw new InvalidValueException("'" + request.name("port") + "' is not a port");
        }
        int port = Integer.parseInt(request.name("port"));
        return listeners.values().stream().anyMatch(address -> address.getPort() == port)
                ? verdict(null, FieldTable.builder().put("port", port))
                : verdict("No active listener", FieldTable.builder().put("missing", port));
    }

    private HttpResponse expiration(ApiRequest request) {
        ChronoUnit unit = UNITS.get(request.name("unit").toLowerCase(Locale.ROOT));
        if (unit == null || !request.name("within").matches("-?[0-9]{1,6}")) {
            throw new InvalidValueException("give a whole number of days, weeks, months or years");
        }
        Instant by = Instant.now().plus(unit.getDuration().multipliedBy(Long.parseLong(request.name("within"))));
        List<FieldValue> expiring = new ArrayList<>();
        for (Path file : certificates) {
            try (InputStream in = Files.newInputStream(file)) {
                List<String> dates = CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
                        .map(certificate ->
                                ((X509Certificate) certificate).getNotAfter().toInstant())
                        .filter(by::isAfter)
                        .map(Instant::toString)
                        .toList();
                if (!dates.isEmpty()) {
                    expiring.add(FieldTable.builder()
                            .put("node", BrokerNode.NODE_NAME)
                            .put("certfile", file.toString())
                            .put("certfile_expires_on", FieldValue.ofTexts(dates))
                            .build());
                }
            } catch (IOException | CertificateException e) {
                return verdict("cannot read the certificates in " + file, FieldTable.builder());
            }
        }
        return expiring.isEmpty()
                ? verdict(null, FieldTable.builder())
                : verdict("Certificates expiring", FieldTable.builder().put("expired", new FieldValue.Array(expiring)));
    }

    private HttpResponse protocols(ApiRequest request) {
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
    private static HttpResponse aliveness(ApiRequest request) {
        boolean arrived = request.asClient(client -> {
            String queue = ALIVENESS_QUEUE + "-" + UUID.randomUUID();
            client.declarations().declareQueue(new QueueDefinition(queue, false, true, false, FieldTable.EMPTY));
            ClientSession session = HttpPublishing.openSession(client);
            HttpPublishing.publish(session, request.broker(), Message.ofText("", queue, "test_message"));
            return session.consumers().get(queue, true) != null;
        });
        return verdict(arrived ? null : "the test message did not arrive", FieldTable.builder());
    }

    private static HttpResponse verdict(@Nullable String failure, FieldTable.Builder details) {
        return Responses.json(
                failure == null ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE,
                details.put("status", failure == null ? "ok" : "failed")
                        .put("reason", failure)
                        .build());
    }
}
