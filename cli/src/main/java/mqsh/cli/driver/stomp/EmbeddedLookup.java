package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.stomp.QueueReport;
import org.jspecify.annotations.Nullable;

/** The embedded broker describes a queue over STOMP itself, exactly and at once. */
final class EmbeddedLookup implements RabbitMqLookup {
    private final StompLinks links;
    private final String name;
    private final QueueReport atStart;

    EmbeddedLookup(StompLinks links, String name) {
        this.links = links;
        this.name = name;
        this.atStart = report();
    }

    private QueueReport report() {
        return QueueReport.of(links.ask(link -> link.call(QueueReport.request(name, link.newId()))));
    }

    @Override
    public Inspector.@Nullable QueueFacts facts() {
        return atStart.exists() ? factsOnceCreated() : null;
    }

    @Override
    public Inspector.QueueFacts factsOnceCreated() {
        return new Inspector.QueueFacts(atStart.definition(), List.of(atStart.settings()));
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
        own.link.roundTrip();
        return OptionalLong.of(Math.max(0, report().consumers() - own.consumers()));
    }

    @Override
    public Optional<HeaderPreview> previewHeaders(ReadRequest request) {
        return Optional.empty();
    }
}
