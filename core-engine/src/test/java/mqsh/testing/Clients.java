package mqsh.testing;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Short cuts for RabbitMQ's own Java client. */
public final class Clients {
    private Clients() {}

    public static ConnectionFactory factory(String url) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setChannelRpcTimeout(60_000);
        return factory;
    }

    public static Connection connect(String url) throws Exception {
        return factory(url).newConnection();
    }

    public static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    public static String text(byte[] body) {
        return new String(body, StandardCharsets.UTF_8);
    }

    /** Takes all that is ready in the queue. */
    public static List<GetResponse> drain(Channel channel, String queue) throws IOException {
        List<GetResponse> messages = new ArrayList<>();
        for (GetResponse message; (message = channel.basicGet(queue, true)) != null; ) {
            messages.add(message);
        }
        return messages;
    }

    /** The bodies, with a star after those that were redelivered. */
    public static List<String> drainTexts(Channel channel, String queue) throws IOException {
        return drain(channel, queue).stream()
                .map(message -> text(message.getBody()) + (message.getEnvelope().isRedeliver() ? "*" : ""))
                .toList();
    }

    /** How the broker closed a channel or a connection, such as "channel 404"; anything else is rethrown. */
    public static String refusal(Exception failure) throws Exception {
        Throwable cause = failure instanceof ShutdownSignalException ? failure : failure.getCause();
        if (cause instanceof ShutdownSignalException signal) {
            if (signal.getReason() instanceof AMQP.Channel.Close close) {
                return "channel " + close.getReplyCode();
            }
            if (signal.getReason() instanceof AMQP.Connection.Close close) {
                return "connection " + close.getReplyCode();
            }
        }
        throw failure;
    }
}
