package mqsh.cli.driver.amqp;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.util.Arrays;
import java.util.function.Predicate;
import mqsh.cli.driver.ConfirmWindow;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** A channel in confirm mode, and its window of messages. The connection's reading thread settles them. */
final class Confirms implements ContentFrames.Receiver {
    static final class Sent {
        final Route route;
        final Message message;
        long number;
        boolean returned;

        Sent(Route route, Message message) {
            this.route = route;
            this.message = message;
        }
    }

    static final int MAX_MESSAGES = 8_192;

    final ConfirmWindow<Sent> window = new ConfirmWindow<>(MAX_MESSAGES);
    private final Channel channel;
    private long lastReturned;
    private volatile boolean anyNacked;
    private volatile @Nullable ShutdownSignalException closed;

    private Confirms(Channel channel) {
        this.channel = channel;
    }

    static Confirms open(Link link) {
        Channel channel = link.newChannel();
        Confirms confirms = new Confirms(channel);
        link.frames().receive(channel.getChannelNumber(), confirms);
        channel.addConfirmListener((tag, multiple) -> confirms.window.settle(tag, multiple, true), (tag, multiple) -> {
            confirms.anyNacked = true;
            confirms.window.settle(tag, multiple, false);
        });
        channel.addShutdownListener(signal -> {
            confirms.closed = signal;
            confirms.window.end();
        });
        link.call(channel, Channel::confirmSelect);
        return confirms;
    }

    int channelNumber() {
        return channel.getChannelNumber();
    }

    boolean isReusable() {
        return channel.isOpen() && window.outstanding() == 0;
    }

    /** A quorum queue that had no leader when a channel first sent to it goes on refusing that channel. */
    boolean wasNacked() {
        return anyNacked;
    }

    @Nullable
    ShutdownSignalException closed() {
        return closed;
    }

    void add(Route route, Message message) {
        Sent sent = new Sent(route, message);
        sent.number = window.add(sent, message.body().length);
    }

    /**
     * A return names no sequence number, but returns come in the order of sending and before the confirm. Of two
     * messages that differ only in their headers, which a headers exchange routes apart, the equal one is meant.
     */
    @Override
    public void message(Message returned, long tag, boolean redelivered) {
        Predicate<Sent> alike = sent -> sent.route.key().equals(returned.routingKey())
                && sent.route.exchange().equals(returned.exchange())
                && Arrays.equals(sent.message.body(), returned.body());
        Sent match = window.findUnsettled(lastReturned, alike.and(sent -> sent.message.properties().equals(returned.properties())));
        match = match == null ? window.findUnsettled(lastReturned, alike) : match;
        if (match != null) {
            match.returned = true;
            lastReturned = match.number;
        }
    }
}
