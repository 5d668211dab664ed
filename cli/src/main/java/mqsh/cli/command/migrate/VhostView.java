package mqsh.cli.command.migrate;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.rabbitmq.ApiInspector.QueueFacts;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;

/** Reads definitions from the management API for a migration. Unlike statistics, they are always current. */
record VhostView(ManagementApi api, ServerIdentity server) {
    /** A binding, and the API's name for it. */
    record Bound(Binding binding, String key) {}

    /** How the API shows AMQP's void value. In a headers binding, it matches any message that has the header. */
    private static final FieldValue SHOWN_VOID = FieldValue.of("undefined");

    Optional<QueueDefinition> queue(String name) {
        return api.find(path("queues", api.vhost(), name) + "?disable_stats=true")
                .map(ApiRows::queueOf);
    }

    Optional<ExchangeDefinition> exchange(String name) {
        return api.find(path("exchanges", api.vhost(), name) + "?disable_stats=true")
                .map(row -> ApiRows.exchangeOf(row, server));
    }

    /** The queue's bindings, without those to the default exchange and to the migration's exchange. */
    List<Bound> bindings(String queue, String migrated) {
        return api.get(path("queues", api.vhost(), queue, "bindings"))
                .valueStream()
                .map(row -> new Bound(bindingOf(row), row.path("properties_key").asText()))
                .filter(bound -> !List.of("", HoldingQueues.exchangeName(migrated))
                        .contains(bound.binding().source()))
                .toList();
    }

    private Binding bindingOf(JsonNode row) {
        FieldTable fields = Json.table(row);
        FieldTable.Builder arguments = FieldTable.builder();
        fields.table("arguments")
                .entries()
                .forEach((name, value) -> arguments.put(
                        name, !server.embedded() && value.equals(SHOWN_VOID) ? FieldValue.None.VOID : value));
        return Binding.fromTable(fields.with("arguments", arguments.build()));
    }

    /** Unbinds through the API. Unbinding over AMQP needs each argument's exact type, which the API does not show. */
    void unbind(Bound bound) {
        Binding binding = bound.binding();
        api.delete(path("bindings", api.vhost(), "e", binding.source(), "q", binding.destination(), bound.key()));
    }

    Policies policies() {
        return api.policies(api.vhost()).on(RabbitMqVersion.parse(server.rabbitMqVersion()));
    }

    QueueFacts facts(QueueDefinition queue, Policies policies) {
        return new QueueFacts(queue, QueueSettings.candidates(queue, policies, server.rabbitMqVersion()));
    }
}
