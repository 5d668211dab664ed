package mqsh.server;

import static mqsh.testing.Clients.utf8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;

/** A broker on a clock that stands still, and RabbitMQ's Java client connected to it. */
abstract class BrokerFixture {
    final List<String> notices = new CopyOnWriteArrayList<>();
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    private final List<Connection> connections = new ArrayList<>();
    EmbeddedBroker broker;
    Channel channel;

    void start(BrokerBuilder builder) throws Exception {
        broker = builder.clock(now::get).notices(notices::add).start();
        channel = newChannel();
    }

    Channel newChannel() throws Exception {
        connections.add(Clients.connect(broker.amqpUrl()));
        return connections.get(connections.size() - 1).createChannel();
    }

    @AfterEach
    void stop() {
        broker.close();
        connections.forEach(Connection::abort);
    }

    /** Waits first until the broker has seen all that was sent. */
    void advance(Duration duration) throws IOException {
        if (channel.isOpen()) {
            channel.exchangeDeclarePassive("amq.direct");
        }
        now.updateAndGet(instant -> instant.plus(duration));
        broker.run(unused -> {});
    }

    void declare(String queue, Map<String, Object> arguments) throws IOException {
        channel.queueDeclare(queue, true, false, false, arguments);
    }

    void put(String queue, AMQP.BasicProperties.Builder properties, String... bodies) throws IOException {
        for (String body : bodies) {
            channel.basicPublish("", queue, properties.build(), utf8(body));
        }
    }

    List<String> drain(String queue) throws IOException {
        return Clients.drainTexts(channel, queue);
    }

    static AMQP.BasicProperties.Builder plain() {
        return new AMQP.BasicProperties.Builder();
    }

    static AMQP.BasicProperties.Builder persistent() {
        return plain().deliveryMode(2);
    }
}
