package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.VhostSettings;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnsupportedException;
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
                throw new UnsupportedException("this broker has no firehose. Use tap without --trace");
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

    private void setTracing(boolean on) {
        api.put(path("vhosts", api.vhost()), VhostSettings.of(vhost()).put("tracing", on));
    }
}
