package mqsh.cli.driver.stomp;

import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.driver.rabbitmq.QueueRoom;
import org.jspecify.annotations.Nullable;

/** What can be learned of one queue on RabbitMQ or the embedded broker. */
interface RabbitMqLookup extends QueueRoom.Level {
    /** Null if the queue is missing, or for the reason in {@link #obstacle}. */
    Inspector.@Nullable QueueFacts facts();

    /** Of the plain durable queue that sending would create: policies apply to it too. */
    Inspector.@Nullable QueueFacts factsOnceCreated();

    String obstacle();

    StompQueueProbe.Kind kind();

    /** False also where that is not known. */
    boolean isClassic();

    /** Whether it is known to have no single active consumer. */
    boolean servesEveryConsumer();

    /** Of this moment if the level {@link #isCurrent}, and otherwise up to five seconds old. */
    OptionalLong reportedReady();

    OptionalLong otherConsumers(ReplacingSubscription own);

    /** Fails unless the wanted messages would come with all their headers. Empty where the broker sends those anyway. */
    Optional<HeaderPreview> previewHeaders(ReadRequest request);
}
