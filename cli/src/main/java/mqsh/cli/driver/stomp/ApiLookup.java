package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldTable;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import org.jspecify.annotations.Nullable;

/** Learns about a RabbitMQ queue from the management API, or without that from a {@link StompQueueProbe}. */
final class ApiLookup implements RabbitMqLookup {
    /** The management API lists a new consumer within five seconds. */
    private static final Duration LISTING_DELAY = Duration.ofSeconds(7);

    private final String name;
    private final StompQueueProbe probe;

    private final RabbitMqStompDialect dialect;
    private final ApiInspector inspector;
    private boolean asked;
    private ApiInspector.@Nullable QueueFacts facts;
    private StompQueueProbe.Kind probed = StompQueueProbe.Kind.UNKNOWN;
    private @Nullable String plainType;

    ApiLookup(RabbitMqStompDialect dialect, String name, ApiInspector inspector) {
        this.dialect = dialect;
        this.name = name;
        this.inspector = inspector;
        this.probe = new StompQueueProbe(dialect, name);
    }

    @Override
    public ApiInspector.@Nullable QueueFacts facts() {
        if (!asked) {
            asked = true;
            facts = inspector.queue(name).orElse(null);
        }
        return facts;
    }

    @Override
    public ApiInspector.@Nullable QueueFacts factsOnceCreated() {
        QueueDefinition plain = QueueDefinition.durable(name, FieldTable.EMPTY);
        return inspector
                .policies()
                .map(policies -> new ApiInspector.QueueFacts(
                        plain, QueueSettings.candidates(plain, policies, dialect.connectedFrame.productVersion())))
                .orElse(null);
    }

    @Override
    public String obstacle() {
        return inspector.obstacle();
    }

    /** A probe is quicker than the API, unless that has been asked already. */
    @Override
    public StompQueueProbe.Kind kind() {
        probed = facts == null ? probe.kind() : StompQueueProbe.Kind.UNKNOWN;
        if (probed != StompQueueProbe.Kind.UNKNOWN) {
            return probed;
        }
        ApiInspector.QueueFacts known = facts();
        if (known == null) {
            return inspector.isUnavailable() ? StompQueueProbe.Kind.UNKNOWN : StompQueueProbe.Kind.MISSING;
        }
        return StompQueueProbe.Kind.of(known.definition());
    }

    /** Without the API, the type can be learned only for a queue that has no arguments. */
    @Override
    public boolean isClassic() {
        ApiInspector.QueueFacts known = facts();
        return (known == null ? plainType() : known.definition().type()).equals("classic");
    }

    @Override
    public boolean servesEveryConsumer() {
        ApiInspector.QueueFacts known = facts();
        return known == null ? !plainType().isEmpty() : !known.may(QueueSettings::singleActiveConsumer);
    }

    private String plainType() {
        if (plainType == null) {
            plainType = probed == StompQueueProbe.Kind.LASTING ? probe.plainType() : "";
        }
        return plainType;
    }

    @Override
    public boolean isCurrent() {
        return facts() != null && isClassic();
    }

    @Override
    public OptionalLong reportedReady() {
        return inspector.totals(name).filter(row -> row.has("messages_ready")).stream()
                .mapToLong(row -> row.path("messages_ready").asLong())
                .findFirst();
    }

    @Override
    public long ready() {
        if (facts() != null && !isCurrent()) {
            new Cancellation().sleepOrThrow(QueueAdmin.Certainty.LAG);
        }
        return reportedReady().orElse(facts() == null ? 0 : Long.MAX_VALUE);
    }

    @Override
    public OptionalLong readyBytes(long ready) {
        return inspector.readyBytes(name, ready);
    }

    /** The API's list of consumers lags, so it is trusted only once it includes mqsh's own consumer. */
    @Override
    public OptionalLong otherConsumers(ReplacingSubscription own) {
        Deadline deadline = Deadline.after(LISTING_DELAY);
        while (facts() != null && !inspector.isUnavailable() && !deadline.passed()) {
            List<String> tags = inspector
                    .ask(api -> api.get(ManagementApi.path("queues", api.vhost(), name) + "?columns=consumer_details"))
                    .map(row -> row.findValuesAsText("consumer_tag"))
                    .orElse(List.of());
            if (tags.stream().anyMatch(tag -> tag.contains(own.mark))) {
                return OptionalLong.of(
                        tags.stream().filter(tag -> !tag.contains(own.mark)).count());
            }
            new Cancellation().sleepOrThrow(Cancellation.SLICE);
        }
        return OptionalLong.empty();
    }

    @Override
    public Optional<HeaderPreview> previewHeaders(ReadRequest request) {
        if (facts() == null) {
            throw HeaderPreview.unchecked(request.from(), obstacle());
        }
        if (!isClassic()) {
            throw HeaderPreview.unchecked(
                    request.from(),
                    "on a quorum queue, browsing through the management API can use up delivery attempts");
        }
        return Optional.of(HeaderPreview.of(dialect.api(), name, reportedReady().orElse(0), request));
    }
}
