package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import mqsh.cli.support.Deadline;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * A channel in confirm mode, and the messages on it whose outcome the publisher has yet to collect. The connection's
 * reading thread settles them, in any order; the publisher collects them in the order they were sent.
 */
final class Confirms implements ContentFrames.Receiver {
    static final class Sent {
        final Route route;
        final Message message;
        boolean settled;
        boolean nacked;
        boolean returned;

        Sent(Route route, Message message) {
            this.route = route;
            this.message = message;
        }
    }

    static final int MAX_MESSAGES = 8_192;
    private static final long MAX_BYTES = 16 * 1024 * 1024;

    private final Channel channel;

    /** A ring, indexed by sequence number. */
    private final @Nullable Sent[] window = new Sent[MAX_MESSAGES];

    private long oldest = 1;
    private long next = 1;
    private long settledBelow = 1;
    private long lastReturned;
    private long bytes;
    private boolean anyNacked;
    private @Nullable ShutdownSignalException closed;

    private Confirms(Channel channel) {
        this.channel = channel;
    }

    static Confirms open(Link link) {
        Channel channel = link.newChannel();
        Confirms confirms = new Confirms(channel);
        link.frames().receive(channel.getChannelNumber(), confirms);
        channel.addConfirmListener(
                (tag, multiple) -> confirms.settle(tag, multiple, false),
                (tag, multiple) -> confirms.settle(tag, multiple, true));
        channel.addShutdownListener(confirms::closedBy);
        link.call(channel, Channel::confirmSelect);
        return confirms;
    }

    int channelNumber() {
        return channel.getChannelNumber();
    }

    synchronized boolean isReusable() {
        return channel.isOpen() && outstanding() == 0;
    }

    /** A quorum queue that had no leader when a channel first sent to it goes on refusing that channel. */
    synchronized boolean wasNacked() {
        return anyNacked;
    }

    synchronized int outstanding() {
        return (int) (next - oldest);
    }

    synchronized boolean isFull() {
        return outstanding() == MAX_MESSAGES || bytes > MAX_BYTES;
    }

    synchronized @Nullable ShutdownSignalException closed() {
        return closed;
    }

    synchronized void add(Sent sent) {
        window[slot(next++)] = sent;
        bytes += sent.message.body().length;
    }

    /** Takes back the last {@link #add}, for a message that was not written. */
    synchronized void removeLast() {
        remove(--next);
    }

    /** The oldest message, if the broker has settled it. */
    synchronized @Nullable Sent collect() {
        return oldestIsSettled() ? remove(oldest++) : null;
    }

    /** Waits until there is something to collect, or the channel has closed. */
    synchronized void await(Duration wait) throws InterruptedException {
        Deadline deadline = Deadline.after(wait);
        while (!oldestIsSettled() && closed == null && !deadline.passed()) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
        }
    }

    /**
     * A return names no sequence number, but returns come in the order of sending and before the confirm. Of two
     * messages that differ only in their headers, which a headers exchange routes apart, the equal one is meant.
     */
    @Override
    public synchronized void message(Message returned, long tag, boolean redelivered) {
        long match = 0;
        for (long number = Math.max(oldest, lastReturned + 1); number < next; number++) {
            Sent sent = at(number);
            if (!sent.settled
                    && sent.route.key().equals(returned.routingKey())
                    && sent.route.exchange().equals(returned.exchange())
                    && Arrays.equals(sent.message.body(), returned.body())) {
                boolean equal = sent.message.properties().equals(returned.properties());
                match = match == 0 || equal ? number : match;
                if (equal) {
                    break;
                }
            }
        }
        if (match != 0) {
            at(match).returned = true;
            lastReturned = match;
        }
    }

    private synchronized void settle(long tag, boolean multiple, boolean nacked) {
        for (long number = Math.max(oldest, multiple ? settledBelow : tag); number <= tag && number < next; number++) {
            Sent sent = at(number);
            if (!sent.settled) {
                sent.settled = true;
                sent.nacked = nacked;
            }
        }
        anyNacked |= nacked;
        settledBelow = multiple ? Math.max(settledBelow, tag + 1) : settledBelow;
        notifyAll();
    }

    private synchronized void closedBy(ShutdownSignalException signal) {
        closed = signal;
        notifyAll();
    }

    private boolean oldestIsSettled() {
        return oldest < next && at(oldest).settled;
    }

    private Sent remove(long number) {
        Sent sent = at(number);
        window[slot(number)] = null;
        bytes -= sent.message.body().length;
        return sent;
    }

    private Sent at(long number) {
        return requireNonNull(window[slot(number)]);
    }

    private static int slot(long number) {
        return (int) (number % MAX_MESSAGES);
    }
}
