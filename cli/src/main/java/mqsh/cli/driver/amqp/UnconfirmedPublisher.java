package mqsh.cli.driver.amqp;

import java.io.IOException;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** Publishes to one destination without confirms: a message counts as accepted once it is written. */
final class UnconfirmedPublisher implements Publisher {
    private final AmqpConnectionPool connections;
    private final LeasedConnection connection;
    private final ClientChannel channel;
    private final Listener listener;
    private final WriteWatchdog watchdog;
    private byte @Nullable [] method;

    UnconfirmedPublisher(
            AmqpConnectionPool connections, LeasedConnection connection, PublishRequest request, Listener listener) {
        this.connections = connections;
        this.connection = connection;
        this.channel = connection.newChannel();
        this.listener = listener;
        this.watchdog = new WriteWatchdog(connection, request);
    }

    @Override
    public void publish(Destination to, Message message) {
        if (method == null) {
            AmqpRoute route = AmqpRoute.of(to);
            method = ClientChannel.publishMethod(route.exchange(), route.key(), false);
        }
        watchdog.beforeWrite(message.body().length);
        try {
            channel.publish(method, message);
        } catch (IOException e) {
            throw connection.failure(e);
        } finally {
            watchdog.afterWrite();
        }
        listener.accepted();
    }

    @Override
    public void push() {
        watchdog.beforeWrite(0);
        try {
            channel.push();
        } catch (IOException e) {
            throw connection.failure(e);
        } finally {
            watchdog.afterWrite();
        }
    }

    /** A round trip, which shows whether the broker has closed the channel over one of the messages. */
    @Override
    public void flush() {
        push();
        connection.call(channel, open -> open.exchangeDeclarePassive("amq.direct"));
    }

    @Override
    public void close() {
        watchdog.stop();
        connection.cut();
        connections.release(connection);
    }
}
