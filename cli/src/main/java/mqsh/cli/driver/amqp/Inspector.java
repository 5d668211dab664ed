package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.model.Binding;
import mqsh.model.ExchangeDefinition;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Policies;
import mqsh.model.Policy;
import mqsh.model.QueueArgument;
import mqsh.model.QueueDefinition;
import mqsh.model.QueueSettings;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/**
 * What the management API can tell about queues and exchanges, for one decision. Only definitions are trusted: the API's
 * statistics, the policy in force among them, are seconds old, so policies are evaluated here.
 */
final class Inspector {

    /** @param candidates each set of settings that may be in force; usually one, and never none */
    record QueueFacts(QueueDefinition definition, List<QueueSettings> candidates) {
        boolean isStream() {
            return definition.isStream();
        }

        /** Whether it may be so. */
        boolean may(Predicate<QueueSettings> condition) {
            return candidates.stream().anyMatch(condition);
        }

        /** The least that a limit may be. */
        long lowest(ToLongFunction<QueueSettings> limit) {
            return candidates.stream().mapToLong(limit).min().orElseThrow();
        }

        boolean dropsHead() {
            return may(QueueSettings::dropsHead) && !isStream();
        }
    }

    private final AmqpBroker broker;
    private @Nullable ManagementApi api;
    private @Nullable Policies policies;
    private @Nullable ServerIdentity identity;
    private @Nullable Failure obstacle;

    Inspector(AmqpBroker broker) {
        this.broker = broker;
    }

    /** Empty if the API does not answer; {@link #obstacle} then says why. */
    <T> Optional<T> ask(Function<ManagementApi, T> question) {
        if (isBlind()) {
            return Optional.empty();
        }
        try {
            api = api == null ? broker.api().briefly() : api;
            return Optional.of(question.apply(api));
        } catch (Failure failure) {
            obstacle = failure;
            return Optional.empty();
        }
    }

    /** Whether the API has failed for another reason than a name it does not know. */
    boolean isBlind() {
        return obstacle != null && !obstacle.is(ExitCode.NOT_FOUND);
    }

    ServerIdentity identity() {
        if (identity == null) {
            identity = broker.identity();
        }
        return identity;
    }

    String obstacle() {
        return obstacle == null ? "" : obstacle.getMessage();
    }

    Optional<QueueFacts> queue(String name) {
        return ask(api -> facts(api, api.get(path("queues", api.vhost(), name) + "?disable_stats=true")));
    }

    Optional<List<QueueFacts>> queues() {
        return ask(api -> api.list(path("queues", api.vhost()) + "?disable_stats=true").stream()
                .map(row -> facts(api, row))
                .toList());
    }

    /** Live for classic queues; a quorum queue reports every few seconds. */
    Optional<JsonNode> totals(String queue) {
        return ask(api -> api.list(
                        path("queues", api.vhost()) + ManagementApi.LIVE_TOTALS + "&name=" + BrokerUrl.encode(queue)))
                .flatMap(rows -> rows.stream()
                        .filter(row -> row.path("name").asText().equals(queue))
                        .findFirst());
    }

    Optional<ExchangeDefinition> exchange(String name) {
        return ask(api -> ExchangeDefinition.fromTable(
                Json.table(api.get(path("exchanges", api.vhost(), name) + "?disable_stats=true"))));
    }

    Optional<List<Binding>> bindingsFrom(String exchange) {
        return ask(api -> bindings(api.get(path("exchanges", api.vhost(), exchange, "bindings", "source"))));
    }

    Optional<Policies> policies() {
        return ask(this::policies);
    }

    /** The virtual host's routing as it is now. */
    Optional<Router> router() {
        return ask(api -> {
            Router router = new Router();
            router.setPolicies(policies(api));
            api.list(path("exchanges", api.vhost()) + "?disable_stats=true")
                    .forEach(row -> router.addExchange(ExchangeDefinition.fromTable(Json.table(row))));
            bindings(api.get(path("bindings", api.vhost()))).stream()
                    .filter(binding -> !binding.source().isEmpty() && router.exchange(binding.source()) != null)
                    .forEach(router::bind);
            return router;
        });
    }

    /** For suggestions, so nothing where the API does not answer. */
    List<String> names(String listing) {
        return ask(api -> Json.texts(api.list(path(listing, api.vhost()) + "?disable_stats=true&columns=name"), "name"))
                .orElse(List.of());
    }

    private QueueFacts facts(ManagementApi api, JsonNode row) {
        // A virtual host's default type shows only in this field.
        FieldTable arguments = Json.table(row.path("arguments"))
                .with(
                        QueueArgument.QUEUE_TYPE.argument(),
                        FieldValue.of(row.path("type")
                                .asText(row.at("/arguments/x-queue-type").asText("classic"))));
        QueueDefinition queue = new QueueDefinition(
                row.path("name").asText(),
                row.path("durable").asBoolean(),
                row.path("exclusive").asBoolean(),
                row.path("auto_delete").asBoolean(),
                arguments);
        return new QueueFacts(
                queue,
                QueueSettings.candidates(queue, policiesOf(api, row), identity().rabbitMqVersion()));
    }

    /** LavinMQ shows policies only to a policymaker, but its rows say, without delay, which settings are in force. */
    private Policies policiesOf(ManagementApi api, JsonNode row) {
        JsonNode inForce = row.path("effective_policy_definition");
        return !identity().isKnown() && inForce.isObject()
                ? new Policies(List.of(new Policy("", "", "queues", 0, Json.table(inForce))), List.of())
                : policies(api);
    }

    private Policies policies(ManagementApi api) {
        if (policies == null) {
            policies = new Policies(policies(api, "policies"), policies(api, "operator-policies"));
        }
        return policies;
    }

    private static List<Policy> policies(ManagementApi api, String kind) {
        return api.find(path(kind, api.vhost())).stream()
                .flatMap(JsonNode::valueStream)
                .map(row -> Policy.fromTable(Json.table(row)))
                .toList();
    }

    private static List<Binding> bindings(JsonNode rows) {
        return rows.valueStream().map(row -> Binding.fromTable(Json.table(row))).toList();
    }
}
