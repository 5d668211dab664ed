package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.StreamMessages;
import org.jspecify.annotations.Nullable;

/** Stops before a stream drops a part of a message. It asks the broker nothing until a message has such a part. */
final class StreamGuard {
    private final DestinationQueues queues;
    private final PublishRequest request;
    private final Map<String, Boolean> areStreams = new HashMap<>();
    private final Map<String, LossGuard> losses = new HashMap<>();

    /** Whether the virtual host has a stream. Null until that matters. */
    private @Nullable Boolean anyStream;

    private boolean toldOfRenaming;

    StreamGuard(DestinationQueues queues, PublishRequest request) {
        this.queues = queues;
        this.request = request;
    }

    /** The message as it is to be sent. */
    Message admit(AmqpRoute route, Message message) {
        if (route.isQueue() ? !areStreams.getOrDefault(route.key(), true) : Boolean.FALSE.equals(anyStream)) {
            return message;
        }
        MessageProperties kept = message.properties();
        List<String> parts;
        try {
            kept = DeathHeaders.forStream(kept);
            parts = StreamMessages.lostParts(kept);
        } catch (InvalidValueException unreadable) {
            parts = List.of("headers that mqsh cannot read");
        }
        boolean renamed = !kept.equals(message.properties());
        List<String> streams = parts.isEmpty() && !renamed
                ? List.of()
                : queuesReached(route, message).stream().filter(this::isStream).toList();
        for (String stream : streams) {
            LossGuard lost = losses.computeIfAbsent(stream, name -> new LossGuard("stream '" + name + "'", request));
            for (String part : parts) {
                lost.refuseIfResentElseWarn(part, "it keeps messages as AMQP 1.0");
            }
        }
        if (streams.isEmpty() || !renamed) {
            return message;
        }
        if (!toldOfRenaming) {
            toldOfRenaming = true;
            request.notices()
                    .accept("a stream would hide the x-death header, so it was renamed to " + DeathHeaders.KEPT
                            + "death");
        }
        return message.withProperties(kept);
    }

    private boolean isStream(String queue) {
        return areStreams.computeIfAbsent(
                queue,
                name -> queues.facts(name)
                        .map(ApiInspector.QueueFacts::isStream)
                        .orElse(false));
    }

    private List<String> queuesReached(AmqpRoute route, Message message) {
        if (route.isQueue()) {
            return List.of(route.key());
        }
        if (anyStream == null) {
            anyStream = queues.anyMatch(ApiInspector.QueueFacts::isStream);
        }
        return anyStream ? queues.routedTo(route, message) : List.of();
    }
}
