package mqsh.differential;

import static mqsh.testing.Clients.text;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicReference;

/** What one channel has been sent without asking, and what it holds. */
final class ChannelLog extends DefaultConsumer {
    final NavigableSet<Long> unsettled = new ConcurrentSkipListSet<>();
    final AtomicReference<String> consumerTag = new AtomicReference<>();
    private final List<String> arrived;

    ChannelLog(Channel channel, List<String> arrived) {
        super(channel);
        this.arrived = arrived;
    }

    static ChannelLog of(Channel channel) {
        return (ChannelLog) channel.getDefaultConsumer();
    }

    /** One of the unsettled tags, which the caller then settles. */
    long take(int position, boolean multiple) {
        List<Long> tags = List.copyOf(unsettled);
        long tag = tags.get(position % tags.size());
        unsettled.subSet(multiple ? 0 : tag, true, tag, true).clear();
        return tag;
    }

    @Override
    public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        unsettled.add(envelope.getDeliveryTag());
        arrived.add(tag + " got " + envelope + " " + Player.describe(properties) + " " + text(body));
    }

    @Override
    public void handleCancel(String tag) {
        consumerTag.set(null);
        arrived.add(tag + " was cancelled");
    }
}
