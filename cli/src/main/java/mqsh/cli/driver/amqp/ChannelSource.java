package mqsh.cli.driver.amqp;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.ArrayDeque;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;

/** What the ways of reading a queue share: a channel of their own, whose closing puts back all that was not acknowledged. */
abstract class ChannelSource implements Source {
    private static final int ACK_BATCH = 256;

    final AmqpBroker broker;
    final Link link;
    final Channel channel;
    final String queue;
    final ReadRequest request;
    final Inbox inbox;

    private final ArrayDeque<Long> unsent = new ArrayDeque<>();
    private long acknowledgedUpTo;
    private boolean anyAcknowledged;
    private long skipped;

    ChannelSource(AmqpBroker broker, Link link, String queue, ReadRequest request) {
        this.broker = broker;
        this.link = link;
        this.queue = queue;
        this.request = request;
        this.inbox =
                new Inbox(request.from().holdsMessages() ? queue : null, request.span() == ReadRequest.Span.LISTEN);
        this.channel = link.newChannel();
        link.frames().receive(channel.getChannelNumber(), inbox);
        channel.addShutdownListener(signal -> inbox.fail(() -> explain(link.failure(signal))));
    }

    Failure explain(Failure failure) {
        return AmqpBroker.saysMissing(failure) ? broker.missingQueue(queue) : failure;
    }

    <T> T call(Link.Call<T> call) {
        return inbox.whileUnbounded(() -> link.call(channel, call));
    }

    @Override
    public void acknowledge(Delivery delivery) {
        unsent.add(delivery.tag());
        anyAcknowledged = true;
        if (unsent.size() % ACK_BATCH == 0) {
            flush();
        }
    }

    @Override
    public void skip(Delivery delivery) {
        skipped++;
    }

    long skipped() {
        return skipped;
    }

    int unsentAcks() {
        return unsent.size();
    }

    @Override
    public void flush() {
        sendAcks(Long.MAX_VALUE);
    }

    /** Sends up to {@code most}, and returns how many. One frame covers a run, as long as no earlier message was left out. */
    final long sendAcks(long most) {
        long count = Math.min(most, unsent.size());
        if (count == 0 || !channel.isOpen()) {
            return 0;
        }
        try {
            long before = acknowledgedUpTo;
            for (long i = 0; i < count; i++) {
                long tag = unsent.remove();
                if (tag == acknowledgedUpTo + 1) {
                    acknowledgedUpTo = tag;
                } else {
                    link.frames().acknowledge(channel.getChannelNumber(), tag, false);
                }
            }
            if (acknowledgedUpTo > before) {
                link.frames().acknowledge(channel.getChannelNumber(), acknowledgedUpTo, true);
            }
            link.frames().push();
        } catch (IOException e) {
            inbox.fail(() -> link.failure(e));
        }
        return count;
    }

    /** Sends the last acknowledgements. */
    void finish() {
        flush();
    }

    void afterClosing() {}

    final void close(Channel which) {
        link.call(which, open -> {
            open.close();
            return open;
        });
    }

    /** The broker answers the closing only after it has dealt with every acknowledgement before it. */
    @Override
    public void close() {
        inbox.discard();
        try {
            finish();
            close(channel);
            afterClosing();
        } catch (Failure failure) {
            if (anyAcknowledged) {
                throw failure.and("The last messages may not have been removed, and would then be delivered again");
            }
        } finally {
            broker.links().release(link);
        }
    }
}
