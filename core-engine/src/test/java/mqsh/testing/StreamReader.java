package mqsh.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Reads a stream with RabbitMQ's Java client, and acknowledges what it takes. */
public final class StreamReader {
    public static final Map<String, Object> STREAM = Map.of("x-queue-type", "stream");

    private final Channel channel;
    private final BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();

    public StreamReader(Channel channel, String stream, int prefetch, Map<String, Object> arguments)
            throws IOException {
        this.channel = channel;
        channel.basicQos(prefetch);
        channel.basicConsume(stream, false, arguments, (tag, delivery) -> arrived.add(delivery), tag -> {});
    }

    public static StreamReader from(Channel channel, String stream, Object offset) throws IOException {
        return new StreamReader(channel, stream, 100, Map.of("x-stream-offset", offset));
    }

    public static long offsetOf(Delivery delivery) {
        return (Long) delivery.getProperties().getHeaders().get("x-stream-offset");
    }

    /** It is left for the caller to settle. */
    public Delivery nextUnsettled() throws InterruptedException {
        Delivery delivery = arrived.poll(60, SECONDS);
        assertThat(delivery).as("the next message of the stream").isNotNull();
        return delivery;
    }

    public Delivery next() throws IOException, InterruptedException {
        Delivery delivery = nextUnsettled();
        channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
        return delivery;
    }

    /** A stream has no end, so a test sends a message that stands for one. */
    public List<Delivery> until(String lastBody) throws IOException, InterruptedException {
        List<Delivery> before = new ArrayList<>();
        for (Delivery delivery = next(); !Clients.text(delivery.getBody()).equals(lastBody); delivery = next()) {
            before.add(delivery);
        }
        return before;
    }
}
