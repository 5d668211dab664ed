package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** Feeds a private queue from RabbitMQ's tracing, which it turns on if need be, and then off again. */
final class Firehose implements PrivateQueue.Feed {
    private final ManagementApi api;
    private final String exchange;
    private final Predicate<Message> wanted;
    private boolean connected;
    private boolean turnedOn;

    Firehose(ManagementApi api, String exchange, Predicate<Message> wanted) {
        this.api = api;
        this.exchange = exchange;
        this.wanted = wanted;
    }

    @Override
    public void connect(PrivateQueue queue) {
        if (connected) {
            return;
        }
        connected = true;
        if (api.find("nodes?columns=name").map(JsonNode::size).orElse(1) > 1) {
            queue.request
                    .notices()
                    .accept(
                            "tracing is a setting of each node, so this shows only what is published through the node that answers for "
                                    + api.name());
        }
        queue.declare(channel -> channel.queueBind(queue.queue, "amq.rabbitmq.trace", "publish." + exchange));
        if (!vhost().path("tracing").asBoolean()) {
            setTracing(true);
            turnedOn = vhost().path("tracing").asBoolean();
            if (!turnedOn) {
                throw Failure.unsupported("this broker has no firehose. Use tap without --trace");
            }
        }
    }

    /** A trace message carries the original's address and properties in its headers. */
    @Override
    public @Nullable Delivery present(Delivery delivery) {
        MessageProperties trace = delivery.message().properties();
        List<String> keys = trace.keysIn("routing_keys");
        Message original = new Message(
                exchange,
                keys.isEmpty() ? "" : keys.get(0),
                MessageProperties.fromTable(trace.headers().table("properties")),
                delivery.message().body());
        return exchange.equals(trace.headers().text("exchange_name")) && wanted.test(original)
                ? delivery.with(original)
                : null;
    }

    @Override
    public void disconnect() {
        try {
            if (turnedOn) {
                setTracing(false);
            }
        } catch (Failure failure) {
            throw failure.and("Tracing may still be on. To turn it off: rabbitmqctl trace_off -p "
                    + Words.shellWord(api.vhost()));
        }
    }

    private JsonNode vhost() {
        return api.get(path("vhosts", api.vhost()));
    }

    /** The same request sets the description, tags and default queue type, so they are sent back as they are. */
    private void setTracing(boolean on) {
        JsonNode vhost = vhost();
        ObjectNode settings = Json.object()
                .put("tracing", on)
                .put("description", vhost.path("description").asText())
                .put(
                        "tags",
                        vhost.path("tags").valueStream().map(JsonNode::asText).collect(Collectors.joining(",")));
        String queueType = vhost.path("default_queue_type").asText("undefined");
        if (!queueType.equals("undefined")) {
            settings.put("default_queue_type", queueType);
        }
        api.put(path("vhosts", api.vhost()), settings);
    }
}
