package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.Losses;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.queue.StreamMessages;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/** Stops before a stream drops a part of a message. It asks the broker nothing until a message has such a part. */
final class StreamGuard {
    private final Inspector inspector;
    private final PublishRequest request;
    private final Map<String, Boolean> areStreams = new HashMap<>();
    private final Map<String, Losses> losses = new HashMap<>();
    private @Nullable Router router;
    private boolean surveyed;
    private boolean toldOfRenaming;

    StreamGuard(Inspector inspector, PublishRequest request) {
        this.inspector = inspector;
        this.request = request;
    }

    /** The message as it is to be sent. */
    Message admit(AmqpRoute route, Message message) {
        if (route.isQueue() ? !areStreams.getOrDefault(route.key(), true) : surveyed && router == null) {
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
            Losses lost = losses.computeIfAbsent(stream, name -> new Losses("stream '" + name + "'", request));
            for (String part : parts) {
                lost.loseUnlessResent(part, "it keeps messages as AMQP 1.0");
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
                name -> inspector
                        .queue(name)
                        .map(Inspector.QueueFacts::isStream)
                        .orElse(false));
    }

    private List<String> queuesReached(AmqpRoute route, Message message) {
        if (route.isQueue()) {
            return List.of(route.key());
        }
        if (!surveyed) {
            surveyed = true;
            inspector
                    .queues()
                    .orElse(List.of())
                    .forEach(queue -> areStreams.put(queue.definition().name(), queue.isStream()));
            router = areStreams.containsValue(true) ? inspector.router().orElse(null) : null;
        }
        return router == null
                ? List.of()
                : router.route(Envelope.of(message.withAddress(route.exchange(), route.key())));
    }
}
