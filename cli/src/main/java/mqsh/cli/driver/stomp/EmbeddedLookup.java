package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.stomp.QueueReport;
import org.jspecify.annotations.Nullable;

/** Asks the embedded broker about a queue with a {@link QueueReport}, which is exact and current. */
final class EmbeddedLookup implements RabbitMqLookup {
    private final StompConnections connections;
    private final String name;
    private final QueueReport atStart;

    EmbeddedLookup(StompConnections connections, String name) {
        this.connections = connections;
        this.name = name;
        this.atStart = report();
    }

    private QueueReport report() {
        return QueueReport.of(
                connections.ask(connection -> connection.call(QueueReport.request(name, connection.newId()))));
    }

    @Override
    public ApiInspector.@Nullable QueueFacts facts() {
        return atStart.exists() ? factsOnceCreated() : null;
    }

    @Override
    public ApiInspector.QueueFacts factsOnceCreated() {
        return new ApiInspector.QueueFacts(atStart.definition(), List.of(atStart.settings()));
    }

    @Override
    public String obstacle() {
        return "";
    }

    @Override
    public StompQueueProbe.Kind kind() {
        return atStart.exists() ? StompQueueProbe.Kind.of(atStart.definition()) : StompQueueProbe.Kind.MISSING;
    }

    @Override
    public boolean isClassic() {
        return !atStart.definition().isQuorum();
    }

    @Override
    public boolean servesEveryConsumer() {
        return !atStart.settings().singleActiveConsumer();
    }

    @Override
    public boolean isCurrent() {
        return true;
    }

    @Override
    public OptionalLong reportedReady() {
        return OptionalLong.of(ready());
    }

    @Override
    public long ready() {
        return report().ready();
    }

    @Override
    public OptionalLong readyBytes(long ready) {
        return OptionalLong.of(report().readyBytes());
    }

    @Override
    public OptionalLong otherConsumers(ReplacingSubscription own) {
        own.connection.roundTrip();
        return OptionalLong.of(Math.max(0, report().consumers() - own.consumers()));
    }

    @Override
    public Optional<HeaderPreview> previewHeaders(ReadRequest request) {
        return Optional.empty();
    }
}
