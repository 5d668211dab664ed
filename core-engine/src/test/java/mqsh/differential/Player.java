package mqsh.differential;

import static mqsh.testing.Clients.refusal;
import static mqsh.testing.Clients.text;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.testing.Clients;

/** Plays steps against one broker, and describes what it saw in a form that two brokers should agree on. */
final class Player implements AutoCloseable {
    interface Action {
        Object on(Channel channel) throws Exception;
    }

    /** Channels are named, and opened again after the broker closes them. */
    record Step(String channel, String description, Action action) {
        static Step of(String channelName, String description, Command command) {
            return new Step(channelName, description, channel -> {
                command.on(channel);
                return "done";
            });
        }
    }

    interface Command {
        void on(Channel channel) throws Exception;
    }

    private final String url;
    private final Map<String, Channel> channels = new HashMap<>();
    private final Map<String, List<String>> events = new ConcurrentHashMap<>();
    private Connection connection;
    private int lastChannelNumber;

    Player(String url) {
        this.url = url;
    }

    String play(Step step) throws Exception {
        Channel channel = channel(step.channel());
        try {
            String result = describe(step.action().on(channel));
            if (channel.isOpen() || !channel.getCloseReason().isInitiatedByApplication()) {
                // A round trip, so that a refusal of an asynchronous method is seen by this step.
                channel.exchangeDeclarePassive("amq.direct");
            }
            return result;
        } catch (IOException | ShutdownSignalException e) {
            return refusal(e);
        } catch (IllegalStateException consumerTagInUse) {
            return "the client refuses";
        }
    }

    /** The ready messages and consumers of each queue, and all that has arrived unasked on each channel. */
    Map<String, Object> state(List<String> queues) throws Exception {
        Map<String, Object> state = new TreeMap<>();
        for (String queue : queues) {
            state.put(queue, play(new Step("observer", "", channel -> channel.queueDeclarePassive(queue))));
        }
        events.forEach((channel, arrived) -> state.put("on " + channel, List.copyOf(arrived)));
        return state;
    }

    void forgetEvents() {
        events.clear();
        channels.clear();
    }

    private Channel channel(String name) throws Exception {
        if (connection == null || !connection.isOpen()) {
            connection = Clients.connect(url);
            channels.clear();
        }
        Channel channel = channels.get(name);
        if (channel == null || !channel.isOpen()) {
            // Always a new number, because the client may still be closing the channel that had the last one.
            channel = connection.createChannel(lastChannelNumber++ % 2000 + 1);
            channels.put(name, channel);
            listen(channel, events.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>()));
        }
        return channel;
    }

    private static void listen(Channel channel, List<String> arrived) {
        channel.addReturnListener(back -> arrived.add("returned " + back.getReplyCode() + " " + back.getExchange() + " "
                + back.getRoutingKey() + " " + describe(back.getProperties()) + " " + text(back.getBody())));
        channel.setDefaultConsumer(new ChannelLog(channel, arrived));
    }

    static String describe(Object result) {
        if (result instanceof GetResponse got) {
            return got.getEnvelope() + " " + describe(got.getProps()) + " " + text(got.getBody()) + " leaving "
                    + got.getMessageCount();
        }
        if (result instanceof AMQP.BasicProperties properties) {
            return properties.builder().headers(null).build() + " " + comparable(properties.getHeaders());
        }
        return String.valueOf(result);
    }

    /** Without times, and in order. */
    private static Object comparable(Object value) {
        if (value instanceof Map<?, ?> table) {
            Map<String, Object> sorted = new TreeMap<>();
            table.forEach((name, field) -> sorted.put(name.toString(), comparable(field)));
            sorted.remove("time");
            return sorted;
        }
        if (value instanceof List<?> array) {
            List<Object> elements = new ArrayList<>();
            array.forEach(element -> elements.add(comparable(element)));
            return elements;
        }
        return value;
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.abort();
        }
    }
}
