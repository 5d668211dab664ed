package mqsh.cli.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.cli.testing.Cli;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Faults on one kind of queue of one RabbitMQ, in a virtual host of its own. */
public abstract class RabbitMqFaults extends FaultContract {
    protected RabbitMq rabbit;
    protected String vhost;
    protected Path home;
    private Connection application;

    protected abstract String series();

    protected abstract Map<String, Object> arguments();

    @BeforeAll
    void connect(@TempDir Path folder) throws Exception {
        rabbit = RabbitMq.node(series());
        vhost = rabbit.api().createVhost();
        home = folder;
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(rabbit.amqpUrl(vhost));
        factory.setAutomaticRecoveryEnabled(false);
        application = factory.newConnection();
    }

    @AfterAll
    void disconnect() throws IOException {
        application.close();
        rabbit.api().deleteVhost(vhost);
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on(
                        "amqp://guest:guest@127.0.0.1:" + port + "/" + vhost,
                        rabbit.api().url());
    }

    @Override
    protected int port() {
        return rabbit.amqpPort();
    }

    @Override
    protected String queueOf(List<String> bodies) throws Exception {
        String queue = declare(arguments());
        try (Channel channel = application.createChannel()) {
            channel.confirmSelect();
            for (String body : bodies) {
                channel.basicPublish(
                        "", queue, com.rabbitmq.client.MessageProperties.PERSISTENT_TEXT_PLAIN, body.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie(Cli.PATIENCE.toMillis());
        }
        return queue;
    }

    @Override
    protected String newDestination() throws Exception {
        return declare(Map.of());
    }

    @Override
    protected String refusingDestination() throws Exception {
        return declare(Map.of("x-max-length-bytes", 40, "x-overflow", "reject-publish"));
    }

    private String declare(Map<String, Object> arguments) throws Exception {
        try (Channel channel = application.createChannel()) {
            return channel.queueDeclare("q" + UUID.randomUUID(), true, false, false, arguments)
                    .getQueue();
        }
    }

    /** A queue counts whoever holds its messages as a consumer. A get of a classic queue is back before the next command connects. */
    @Override
    protected void awaitReturn(String queue) throws Exception {
        try (Channel channel = application.createChannel()) {
            await().atMost(Cli.PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> channel.consumerCount(queue) == 0);
        }
    }

    @Override
    protected List<String> consumeAll(String queue) throws Exception {
        awaitReturn(queue);
        List<String> bodies = new ArrayList<>();
        try (Channel channel = application.createChannel()) {
            for (GetResponse got = channel.basicGet(queue, true); got != null; got = channel.basicGet(queue, true)) {
                bodies.add(new String(got.getBody(), UTF_8));
                bodies.addAll(take(queue, got.getMessageCount()));
            }
        }
        return bodies;
    }

    private List<String> take(String queue, int count) throws Exception {
        List<String> bodies = Collections.synchronizedList(new ArrayList<>());
        if (count > 0) {
            try (Channel channel = application.createChannel()) {
                channel.basicQos(count);
                String consumer = channel.basicConsume(
                        queue, false, (tag, message) -> bodies.add(new String(message.getBody(), UTF_8)), tag -> {});
                await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).until(() -> bodies.size() == count);
                channel.basicCancel(consumer);
                channel.basicAck(count, true);
            }
        }
        return bodies;
    }
}
