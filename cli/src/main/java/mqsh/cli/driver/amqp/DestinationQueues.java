package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.support.Json;
import mqsh.model.Envelope;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** The queues that one publisher's messages reach, and their settings. Each is fetched once, and only when needed. */
final class DestinationQueues {
    private final ApiInspector inspector;
    private final PublishRequest request;
    private final Map<String, Optional<ApiInspector.QueueFacts>> byName = new HashMap<>();
    private final Set<String> toCreate = new HashSet<>();
    private @Nullable List<ApiInspector.QueueFacts> all;

    DestinationQueues(ApiInspector inspector, PublishRequest request) {
        this.inspector = inspector;
        this.request = request;
    }

    ApiInspector inspector() {
        return inspector;
    }

    /** Empty if the queue is missing, or the management API does not answer. */
    Optional<ApiInspector.QueueFacts> facts(String queue) {
        return byName.computeIfAbsent(queue, name -> inspector.queue(name).or(() -> factsOnceCreated(name)));
    }

    /** A dry run creates no queue, but the policies that would apply to the new one are known. */
    private Optional<ApiInspector.QueueFacts> factsOnceCreated(String queue) {
        if (!request.isDryRun() || !request.create()) {
            return Optional.empty();
        }
        toCreate.add(queue);
        return inspector.queue(Json.object().put("name", queue).put("durable", true));
    }

    /** Whether this is a dry run, and {@code --create} would create the queue. */
    boolean isYetToBeCreated(String queue) {
        return toCreate.contains(queue);
    }

    /** Whether any queue of the virtual host matches. If none does, a guard need not route each message. */
    boolean anyMatch(Predicate<ApiInspector.QueueFacts> condition) {
        if (all == null) {
            all = inspector.queues().orElse(List.of());
            all.forEach(queue -> byName.put(queue.definition().name(), Optional.of(queue)));
        }
        return all.stream().anyMatch(condition);
    }

    /** The queues that an exchange routes the message to; none if the management API does not answer. */
    List<String> routedTo(AmqpRoute route, Message message) {
        return inspector
                .router()
                .map(router -> router.route(Envelope.of(message.withAddress(route.exchange(), route.key()))))
                .orElse(List.of());
    }
}
