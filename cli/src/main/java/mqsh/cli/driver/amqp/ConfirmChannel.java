package mqsh.cli.driver.amqp;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.Predicate;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.cli.driver.amqp.client.Receiver;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** A channel in confirm mode, and its window of messages. The connection's reading thread settles them. */
final class ConfirmChannel implements Receiver {
    static final class Sent {
        final AmqpRoute route;
        final Message message;
        long number;
        boolean returned;

        Sent(AmqpRoute route, Message message) {
            this.route = route;
            this.message = message;
        }
    }

    static final int MAX_MESSAGES = 8_192;

    final ConfirmWindow<Sent> window = new ConfirmWindow<>(MAX_MESSAGES);
    final ClientChannel channel;
    private long lastReturned;
    private volatile boolean anyNacked;
    private volatile @Nullable IOException closed;

    private ConfirmChannel(ClientChannel channel) {
        this.channel = channel;
    }

    static ConfirmChannel open(LeasedConnection connection) {
        ClientChannel channel = connection.newChannel();
        ConfirmChannel confirms = new ConfirmChannel(channel);
        channel.receive(confirms);
        channel.onEnd(why -> {
            confirms.closed = why;
            confirms.window.end();
        });
        connection.call(channel, ClientChannel::confirmSelect);
        return confirms;
    }

    boolean isReusable() {
        return channel.isOpen() && window.outstanding() == 0;
    }

    /** A quorum queue that had no leader when a channel first sent to it goes on refusing that channel. */
    boolean wasNacked() {
        return anyNacked;
    }

    @Nullable
    IOException closed() {
        return closed;
    }

    void add(AmqpRoute route, Message message) {
        Sent sent = new Sent(route, message);
        sent.number = window.add(sent, message.body().length);
    }

    @Override
    public void confirmed(long tag, boolean andEarlier, boolean accepted) {
        if (!accepted) {
            anyNacked = true;
        }
        window.settle(tag, andEarlier, accepted);
    }

    /**
     * Marks the sent message that a return refers to. A return has no sequence number, but returns come in sending
     * order and before the confirm. A match with equal properties is preferred, since a headers exchange routes
     * messages with the same key and body differently.
     */
    @Override
    public void message(Message returned, long tag, boolean redelivered) {
        Predicate<Sent> alike = sent -> sent.route.key().equals(returned.routingKey())
                && sent.route.exchange().equals(returned.exchange())
                && Arrays.equals(sent.message.body(), returned.body());
        Sent match = window.findUnsettled(
                lastReturned,
                alike.and(sent -> Arrays.equals(
                        sent.message.properties().encoded(),
                        returned.properties().encoded())));
        match = match == null ? window.findUnsettled(lastReturned, alike) : match;
        if (match != null) {
            match.returned = true;
            lastReturned = match.number;
        }
    }
}
