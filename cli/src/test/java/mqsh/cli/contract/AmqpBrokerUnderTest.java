package mqsh.cli.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.util.List;
import java.util.stream.Stream;

/** An AMQP broker, with a stock client beside mqsh to set things up and to check them independently. */
public interface AmqpBrokerUnderTest extends BrokerUnderTest {
    interface Work<T> {
        T on(Channel channel) throws Exception;
    }

    default Connection connect() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(mqsh().variables().get("MQSH_URL"));
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }

    default <T> T client(Work<T> work) {
        try (Connection connection = connect()) {
            return work.on(connection.createChannel());
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    default int ready(String queue) {
        return client(channel -> channel.queueDeclarePassive(queue).getMessageCount());
    }

    default void publish(String exchange, String key, AMQP.BasicProperties properties, String body) {
        client(channel -> {
            channel.confirmSelect();
            channel.basicPublish(exchange, key, properties, body.getBytes(UTF_8));
            return channel.waitForConfirms(60_000);
        });
    }

    /** With arguments as {@code --arg} takes them. */
    default String queueWith(String... arguments) {
        return create(List.of("queue", "create"), arguments);
    }

    default String newExchange(String type, String... arguments) {
        return create(List.of("exchange", "create", "--type", type), arguments);
    }

    default String boundQueue(String exchange, String... options) {
        String queue = newQueue();
        mqsh().ok(Stream.concat(Stream.of("bind", exchange, queue), Stream.of(options))
                .toArray(String[]::new));
        return queue;
    }

    private String create(List<String> command, String... arguments) {
        String name = newName();
        mqsh().ok(Stream.of(
                        command.stream(), Stream.of(name), Stream.of(arguments).map("--arg="::concat))
                .flatMap(words -> words)
                .toArray(String[]::new));
        return name;
    }
}
