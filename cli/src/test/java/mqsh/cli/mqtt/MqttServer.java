package mqsh.cli.mqtt;

import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Mosquitto;
import mqsh.mqtt.Reason;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import mqsh.testing.RawMqtt;
import org.apache.activemq.artemis.core.server.Queue;

/**
 * A real broker, as the tests of the MQTT driver use it. Their "queue" is a topic, {@code topic://NAME}, together with the
 * lasting session that {@code --durable NAME} reads.
 */
public abstract class MqttServer implements AutoCloseable {
    private static final String TOPIC = "topic://";
    private static final int SESSION_SECONDS = 3600;

    public final int port;

    private final String user;
    private final String password;
    private final String vhost;

    MqttServer(int port, String user, String password, String vhost) {
        this.port = port;
        this.user = user;
        this.password = password;
        this.vhost = vhost;
    }

    /** A topic whose messages the broker refuses, at once or after a few. */
    public abstract String refusingTopic() throws Exception;

    /** Whether the broker has taken back all that the session's last connection held. */
    abstract boolean isAway(String name) throws Exception;

    @Override
    public void close() {}

    public String url(int through) {
        return "mqtt://" + (user == null ? "" : user + ":" + password + "@") + "127.0.0.1:" + through + "/" + vhost;
    }

    public RawMqtt connect(MqttMessageBuilders.ConnectBuilder connect) {
        if (user != null) {
            connect.username(vhost.isEmpty() ? user : vhost + ":" + user).password(Clients.utf8(password));
        }
        return new RawMqtt(port, connect);
    }

    public static String newName() {
        return "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    public static String nameOf(String topic) {
        return topic.substring(TOPIC.length());
    }

    public static List<String> source(String topic) {
        return List.of(topic, "--durable", nameOf(topic));
    }

    public String queueOf(List<String> bodies) {
        String name = newName();
        connect(RawMqtt.lasting("mqsh-" + name, SESSION_SECONDS))
                .subscribe(name)
                .leave();
        awaitReturn(TOPIC + name);
        try (RawMqtt sender = connect(RawMqtt.client(newName()))) {
            sender.publishAll(name, bodies);
        }
        return TOPIC + name;
    }

    /** Takes up the session, once its last connection is gone. */
    public RawMqtt resume(String topic) {
        awaitReturn(topic);
        return connect(RawMqtt.lasting("mqsh-" + nameOf(topic), SESSION_SECONDS));
    }

    /** All that comes before a last message, which is sent now. */
    public List<String> consumeAll(String topic) {
        String last = "last " + newName();
        RawMqtt reader = resume(topic);
        boolean closed = reader.publish(nameOf(topic), last) == Reason.NOT_AUTHORIZED.code();
        List<String> bodies = closed ? List.of() : reader.takeUntil(last);
        reader.leave();
        return bodies;
    }

    public void awaitReturn(String topic) {
        Callable<Boolean> away = () -> isAway(nameOf(topic));
        await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(away);
    }

    public static MqttServer mosquitto() {
        return new MqttServer(Mosquitto.shared().port(), null, null, "") {
            @Override
            public String refusingTopic() {
                return TOPIC + "refused/" + newName();
            }

            /** Its one thread does that before it answers the next connection. */
            @Override
            boolean isAway(String name) {
                return true;
            }
        };
    }

    public static MqttServer artemis() {
        EmbeddedArtemis artemis = EmbeddedArtemis.shared();
        return new MqttServer(artemis.port(), EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD, "") {
            @Override
            public String refusingTopic() {
                String name = newName();
                artemis.server().getSecurityRepository().addMatch(name, Set.of());
                return TOPIC + name;
            }

            @Override
            boolean isAway(String name) {
                Queue queue = artemis.server().locateQueue("mqsh-" + name + "." + name);
                return queue == null || (queue.getConsumerCount() == 0 && queue.getDeliveringCount() == 0);
            }
        };
    }

    public static MqttServer rabbitMq() throws Exception {
        RabbitMq rabbit = RabbitMq.node();
        String vhost = rabbit.api().createVhost();
        return withQueues(
                rabbit.mqttPort(),
                vhost,
                rabbit.amqpUrl(vhost),
                () -> rabbit.api().deleteVhost(vhost));
    }

    /** RabbitMQ, or the embedded broker. */
    static MqttServer withQueues(int port, String vhost, String amqpUrl, Runnable end) throws Exception {
        Connection amqp = Clients.connect(amqpUrl);
        Channel channel = amqp.createChannel();
        return new MqttServer(port, "guest", "guest", vhost) {
            @Override
            public String refusingTopic() throws Exception {
                String topic = queueOf(List.of());
                String name = nameOf(topic);
                channel.queueDeclare(
                        name, true, false, false, Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
                channel.queueBind(name, "amq.topic", name);
                return topic;
            }

            @Override
            boolean isAway(String name) throws Exception {
                return channel.consumerCount("mqtt-subscription-mqsh-" + name + "qos1") == 0;
            }

            @Override
            public void close() {
                amqp.abort();
                end.run();
            }
        };
    }
}
