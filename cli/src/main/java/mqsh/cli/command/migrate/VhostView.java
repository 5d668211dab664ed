package mqsh.cli.command.migrate;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.rabbitmq.Inspector.QueueFacts;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;

/** What a migration reads through the management API: definitions only, which unlike statistics are current. */
record VhostView(ManagementApi api, ServerIdentity server) {
    /** A binding, and the API's name for it. */
    record Bound(Binding binding, String key) {}

    /** How RabbitMQ shows a value without content, which in a headers binding asks only that the header is there. */
    private static final FieldValue SHOWN_VOID = FieldValue.of("undefined");

    Optional<QueueDefinition> queue(String name) {
        return api.find(path("queues", api.vhost(), name) + "?disable_stats=true")
                .map(ApiRows::queueOf);
    }

    Optional<ExchangeDefinition> exchange(String name) {
        return api.find(path("exchanges", api.vhost(), name) + "?disable_stats=true")
                .map(row -> ApiRows.exchangeOf(row, server));
    }

    /** Without those of the default exchange and of the migration itself. */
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

    /** Over AMQP it would take each argument's exact type, which the API does not show. */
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
