package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.management.ManagementHelper;
import org.apache.activemq.artemis.api.core.management.ResourceNames;
import org.jspecify.annotations.Nullable;

/** Requests to the broker's management address. */
record Management(Vendor vendor, Lease lease) {
    private static final String ADDRESS = "activemq.management";
    private static final int PAGE = 1000;
    private static final long PATIENCE_MILLIS = 60_000;

    /** All the queues but those on which management answers arrive. */
    List<JsonNode> queues() throws Exception {
        return list("listQueues", "", "");
    }

    Optional<JsonNode> queue(String name) throws Exception {
        return list("listQueues", "name", name).stream()
                .filter(row -> row.path("name").asText().equals(name))
                .findFirst();
    }

    List<JsonNode> addresses() throws Exception {
        return list("listAddresses", "", "");
    }

    List<String> names(String resource, String operation) throws Exception {
        return invoke(resource, operation) instanceof Object[] names
                ? Stream.of(names).map(String::valueOf).toList()
                : List.of();
    }

    private List<JsonNode> list(String operation, String field, String value) throws Exception {
        String filter = Json.object()
                .put("field", field)
                .put("operation", field.isEmpty() ? "" : "EQUALS")
                .put("value", value)
                .put("sortColumn", "name")
                .put("sortOrder", "asc")
                .toString();
        List<JsonNode> rows = new ArrayList<>();
        for (int page = 1; rows.size() == (page - 1) * PAGE; page++) {
            Json.MAPPER
                    .readTree(String.valueOf(invoke(ResourceNames.BROKER, operation, filter, page, PAGE)))
                    .path("data")
                    .forEach(rows::add);
        }
        rows.removeIf(row -> row.path("name").asText().startsWith(ADDRESS));
        return rows;
    }

    @Nullable
    Object invoke(String resource, String operation, Object... arguments) throws Exception {
        ClientSession session = Artemis.core(lease.session());
        SimpleString answers = SimpleString.of(ADDRESS + "." + UUID.randomUUID());
        try {
            session.createQueue(QueueConfiguration.of(answers).setDurable(false).setTemporary(true));
            try (ClientConsumer consumer = session.createConsumer(answers);
                    ClientProducer producer = session.createProducer(ADDRESS)) {
                ClientMessage request =
                        session.createMessage(true); // Durable, so that send waits and reports a refusal.
                request.putStringProperty(SimpleString.of("JMSReplyTo"), answers);
                ManagementHelper.putOperationInvocation(request, resource, operation, arguments);
                producer.send(request);
                return result(consumer.receive(PATIENCE_MILLIS));
            } finally {
                session.deleteQueue(answers);
            }
        } catch (ActiveMQSecurityException e) {
            throw new Failure(
                    ExitCode.REFUSED, vendor.name() + " does not let this user manage it: " + e.getMessage(), e);
        }
    }

    private @Nullable Object result(@Nullable ClientMessage answer) throws Exception {
        if (answer == null) {
            lease.requireConnected();
            throw new Failure(
                    ExitCode.UNREACHABLE, vendor.name() + " did not answer on its management address, " + ADDRESS);
        }
        answer.acknowledge();
        Object result = ManagementHelper.getResult(answer, String.class);
        if (!ManagementHelper.hasOperationSucceeded(answer)) {
            throw Failure.refused(vendor.name() + " refused: " + result);
        }
        return result;
    }
}
