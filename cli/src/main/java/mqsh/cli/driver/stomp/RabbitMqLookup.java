package mqsh.cli.driver.stomp;

import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.QueueRoom;
import org.jspecify.annotations.Nullable;

/** What can be learned of one queue on RabbitMQ or the embedded broker. */
interface RabbitMqLookup extends QueueRoom.Level {
    /** Null if the queue is missing, or for the reason in {@link #obstacle}. */
    ApiInspector.@Nullable QueueFacts facts();

    /** The facts of the plain durable queue that sending would create, with the policies that would apply to it. */
    ApiInspector.@Nullable QueueFacts factsOnceCreated();

    String obstacle();

    StompQueueProbe.Kind kind();

    /** False also if the type is unknown. */
    boolean isClassic();

    /** Whether the queue is known not to use a single active consumer. */
    boolean servesEveryConsumer();

    /** The number of ready messages. It is up to five seconds old unless {@link #isCurrent} is true. */
    OptionalLong reportedReady();

    OptionalLong otherConsumers(ReplacingSubscription own);

    /** Fails unless the wanted messages would come with all their headers. Empty where the broker sends those anyway. */
    Optional<HeaderPreview> previewHeaders(ReadRequest request);
}
