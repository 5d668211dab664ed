package mqsh.cli.driver.rabbitmq;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.Json;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/**
 * What the management API can tell about queues and exchanges, for one decision. Only definitions are trusted: the API's
 * statistics, the policy in force among them, are seconds old, so policies are evaluated here.
 */
public final class ApiInspector {

    /** A queue, and each set of settings that may be in force on it: usually one, and never none. */
    public record QueueFacts(QueueDefinition definition, List<QueueSettings> candidates) {
        public boolean isStream() {
            return definition.isStream();
        }

        /** Whether the condition holds for any of the settings that may be in force. */
        public boolean may(Predicate<QueueSettings> condition) {
            return candidates.stream().anyMatch(condition);
        }

        /** The lowest value that the limit has in any of the settings that may be in force. */
        public long lowest(ToLongFunction<QueueSettings> limit) {
            return candidates.stream().mapToLong(limit).min().orElseThrow();
        }

        /** What requeueing messages may do to this queue. */
        public Set<SourceFacts.Hazard> requeueHazards() {
            Set<SourceFacts.Hazard> hazards = new HashSet<>();
            if (definition.isQuorum() && dropsHead()) {
                hazards.add(SourceFacts.Hazard.DROPS_ON_REQUEUE);
            }
            if (may(settings -> settings.delayedRetry() == QueueSettings.DelayedRetry.ALL
                    || settings.delayedRetry() == QueueSettings.DelayedRetry.RETURNED)) {
                hazards.add(SourceFacts.Hazard.DELAYS_REQUEUE);
            }
            return hazards;
        }

        /** Whether the queue may hold messages that are not ready: delayed retries, or unconfirmed dead letters. */
        public boolean mayPark() {
            return may(settings -> settings.deadLettersAtLeastOnce()
                    || settings.delayedRetry() != QueueSettings.DelayedRetry.DISABLED);
        }

        public boolean dropsHead() {
            return may(QueueSettings::dropsHead) && !isStream();
        }
    }

    private final Supplier<ManagementApi> locate;
    private final Supplier<ServerIdentity> identify;
    private final ListedTotals listedTotals = new ListedTotals();
    private @Nullable ManagementApi api;
    private @Nullable Policies policies;
    private @Nullable Router router;
    private @Nullable ServerIdentity identity;
    private @Nullable Failure obstacle;

    public ApiInspector(Supplier<ManagementApi> locate, Supplier<ServerIdentity> identify) {
        this.locate = locate;
        this.identify = identify;
    }

    /** Empty if the API does not answer; {@link #obstacle} then says why. */
    public <T> Optional<T> ask(Function<ManagementApi, T> question) {
        if (isUnavailable()) {
            return Optional.empty();
        }
        try {
            api = api == null ? locate.get().briefly() : api;
            return Optional.of(question.apply(api));
        } catch (Failure failure) {
            obstacle = failure;
            return Optional.empty();
        } catch (InvalidValueException e) {
            obstacle = new UnexpectedException(
                    "the management API gave an answer that cannot be read: " + e.getMessage(), e);
            return Optional.empty();
        }
    }

    /** Whether the API has failed for another reason than a name it does not know. */
    public boolean isUnavailable() {
        return obstacle != null && !(obstacle instanceof NotFoundException);
    }

    public ServerIdentity identity() {
        if (identity == null) {
            identity = identify.get();
        }
        return identity;
    }

    public String obstacle() {
        return obstacle == null ? "" : obstacle.getMessage();
    }

    public Optional<QueueFacts> queue(String name) {
        return ask(api -> facts(api, api.get(path("queues", api.vhost(), name) + "?disable_stats=true")));
    }

    public Optional<List<QueueFacts>> queues() {
        return ask(api -> api.list(path("queues", api.vhost()) + "?disable_stats=true").stream()
                .map(row -> facts(api, row))
                .toList());
    }

    /** The facts of a queue from its row in a listing. */
    public Optional<QueueFacts> queue(JsonNode row) {
        return ask(api -> facts(api, row));
    }

    /** Live for classic queues; a quorum queue reports every few seconds. */
    public Optional<JsonNode> totals(String queue) {
        if (!identity().isKnown() || identity().isAtLeast(RabbitMqVersion.V4_0)) {
            return ask(api -> api.get(path("queues", api.vhost(), queue) + ManagementApi.LIVE_TOTALS));
        }
        return ask(api -> listedTotals.of(api, queue)).flatMap(Function.identity());
    }

    /** Only the statistics count the readers of a stream. */
    public long streamReaders(String stream) {
        return ask(api -> api.get(path("queues", api.vhost(), stream)))
                .map(row -> row.path("consumers").asLong())
                .orElse(0L);
    }

    /** Only the statistics count bytes, and they are believed only when their count of messages is current. */
    public OptionalLong readyBytes(String queue, long ready) {
        return ask(api -> api.get(path("queues", api.vhost(), queue)))
                .filter(row -> row.path("messages_ready").asLong() == ready && row.has("message_bytes_ready"))
                .stream()
                .mapToLong(row -> row.path("message_bytes_ready").asLong())
                .findFirst();
    }

    public Optional<ExchangeDefinition> exchange(String name) {
        return ask(api ->
                ApiRows.exchangeOf(api.get(path("exchanges", api.vhost(), name) + "?disable_stats=true"), identity()));
    }

    public Optional<List<Binding>> bindingsFrom(String exchange) {
        return ask(api -> bindings(api.get(path("exchanges", api.vhost(), exchange, "bindings", "source"))));
    }

    /**
     * Refuses during a resource alarm before RabbitMQ 4.3. There each failed run costs a delivery attempt, and the
     * alarm would prevent publishing a message anew to reset its count.
     */
    public void requireNoAlarm(String broker) {
        if (!identity().isAtLeast(RabbitMqVersion.V4_3)
                && ask(api -> api.health("alarms").has("alarms")).orElse(false)) {
            throw new RefusedException(
                    broker
                            + " is blocking publishers, for want of memory or disk. Drain queues with dump --take, or add --force to wait for it");
        }
    }

    /** The policies, as far as they concern exchanges. */
    public Optional<Policies> policies() {
        return ask(this::exchangePolicies);
    }

    /** The virtual host's routing, as it was at the first call. */
    public Optional<Router> router() {
        if (router == null) {
            router = ask(this::fetchRouter).orElse(null);
        }
        return Optional.ofNullable(router);
    }

    private Router fetchRouter(ManagementApi api) {
        Router fetched = new Router();
        fetched.setPolicies(exchangePolicies(api));
        api.list(path("exchanges", api.vhost()) + "?disable_stats=true")
                .forEach(row -> fetched.addExchange(ApiRows.exchangeOf(row, identity())));
        bindings(api.get(path("bindings", api.vhost()))).stream()
                .filter(binding -> !binding.source().isEmpty() && fetched.exchange(binding.source()) != null)
                .forEach(fetched::bind);
        return fetched;
    }

    /** The names in a listing, for suggestions. Empty if the API does not answer. */
    public List<String> names(String listing) {
        return ask(api -> Json.texts(api.list(path(listing, api.vhost()) + "?disable_stats=true&columns=name"), "name"))
                .orElse(List.of());
    }

    /** Whether a listing has this name, for suggestions. False if the API does not answer. */
    public boolean has(String listing, String name) {
        return ask(api -> api.get(path(listing, api.vhost(), name) + "?disable_stats=true"))
                .filter(row -> row.has("name"))
                .isPresent();
    }

    private QueueFacts facts(ManagementApi api, JsonNode row) {
        QueueDefinition queue = ApiRows.queueOf(row);
        return new QueueFacts(
                queue,
                QueueSettings.candidates(queue, policiesOf(api, row), identity().rabbitMqVersion()));
    }

    private Policies policiesOf(ManagementApi api, JsonNode queue) {
        Optional<Policy> inForce = identity().isKnown() ? Optional.empty() : ApiRows.policyInForce(queue, "queues");
        return inForce.isPresent() ? new Policies(List.of(inForce.get()), List.of()) : policies(api);
    }

    private Policies policies(ManagementApi api) {
        if (policies == null) {
            policies = api.policies(api.vhost());
        }
        return policies;
    }

    private Policies exchangePolicies(ManagementApi api) {
        if (identity().isKnown()) {
            return policies(api);
        }
        List<Optional<Policy>> inForce = api.list(path("exchanges", api.vhost())).stream()
                .map(row -> ApiRows.policyInForce(row, "exchanges"))
                .toList();
        return inForce.stream().allMatch(Optional::isPresent)
                ? new Policies(inForce.stream().flatMap(Optional::stream).toList(), List.of())
                : policies(api);
    }

    private static List<Binding> bindings(JsonNode rows) {
        return rows.valueStream().map(row -> Binding.fromTable(Json.table(row))).toList();
    }
}
