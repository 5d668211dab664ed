package mqsh.cli.driver.amqp;

import com.rabbitmq.client.DefaultConsumer;
import java.time.Duration;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/**
 * Reads as a consumer, without being sent more than it wants. The broker delivers at most the prefetch plus one
 * message for each acknowledgement, so the last acknowledgements wait until the consumer has been cancelled.
 */
class ConsumeSource extends ChannelSource {
    /** How long an empty queue must stay silent before a short backlog counts as read: others took the rest. */
    private static final Duration SETTLE = Duration.ofMillis(500);

    private final long backlog;
    private final long target;
    private final int maxPrefetch;
    private @Nullable String consumerTag;
    private long acksAllowed = Long.MAX_VALUE;
    private long handedOut;
    private boolean stopped;
    private long activeNanos = System.nanoTime();
    private @Nullable Deadline emptyUntil;

    /** @param backlog the most messages to read, matching or not */
    ConsumeSource(AmqpBroker broker, Link link, String queue, ReadRequest request, long backlog, int maxPrefetch) {
        super(broker, link, queue, request);
        this.backlog = backlog;
        this.target = request.mode().filtered() ? backlog : Math.min(backlog, request.limit());
        this.maxPrefetch = maxPrefetch;
    }

    ConsumeSource started() {
        long remaining = target - inbox.received();
        if (remaining > 0) {
            int prefetch = (int) Math.min(remaining, maxPrefetch);
            acksAllowed = remaining - prefetch;
            consumerTag = consume(this, prefetch, FieldTable.EMPTY);
        }
        return this;
    }

    static String consume(ChannelSource source, int prefetch, FieldTable arguments) {
        return source.call(channel -> {
            channel.basicQos(prefetch);
            return channel.basicConsume(source.queue, false, ClientValues.of(arguments), new DefaultConsumer(channel) {
                @Override
                public void handleCancel(String tag) {
                    source.inbox.fail(() -> whyCancelled(source));
                }
            });
        });
    }

    /** The broker gives no reason, so the queue is asked whether it still exists. */
    private static Failure whyCancelled(ChannelSource source) {
        String queue = "queue '" + source.queue + "' on " + source.broker.name();
        try {
            source.inbox.whileUnbounded(() -> source.link.call(channel -> channel.queueDeclarePassive(source.queue)));
        } catch (Failure failure) {
            return AmqpBroker.saysMissing(failure) ? Failure.notFound(queue + " was deleted") : failure;
        }
        return new Failure(
                ExitCode.UNREACHABLE,
                queue + " cancelled the consumer, as it does when its node fails or a message is held too long");
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = inbox.poll(exhausted() ? Duration.ZERO : wait);
        if (delivery != null) {
            handedOut++;
            activeNanos = 0;
            emptyUntil = null;
        } else if (activeNanos == 0) {
            activeNanos = System.nanoTime();
        } else if (!exhausted() && System.nanoTime() - activeNanos >= Cancellation.SLICE.toNanos()) {
            onSilence();
            activeNanos = System.nanoTime();
        }
        return delivery;
    }

    private void onSilence() {
        if ((request.mode().takes() ? skipped() : handedOut) >= ReadRequest.MAX_HELD) {
            throw request.heldTooMany();
        }
        if (unsentAcks() > 0 && acksAllowed == 0) {
            // The rest may be long in coming, and what has been written out should not wait for it.
            cancel();
            flush();
            started();
        }
        if (request.span() == ReadRequest.Span.BACKLOG) {
            if (call(open -> open.queueDeclarePassive(queue)).getMessageCount() > 0) {
                emptyUntil = null;
            } else if (emptyUntil == null) {
                emptyUntil = Deadline.after(SETTLE);
            } else if (emptyUntil.passed()) {
                stop();
            }
        }
    }

    @Override
    public boolean exhausted() {
        return handedOut >= target || (stopped && inbox.isEmpty());
    }

    /** A look is not cancelled but closed, which is what keeps a quorum queue's order. */
    @Override
    public boolean stop() {
        stopped = true;
        if (request.mode().takes()) {
            cancel();
        }
        return request.mode() == ReadRequest.Mode.TAKE;
    }

    @Override
    public void flush() {
        acksAllowed -= sendAcks(acksAllowed);
    }

    @Override
    void finish() {
        if (unsentAcks() > 0) {
            cancel();
            flush();
        }
    }

    private void cancel() {
        String tag = consumerTag;
        consumerTag = null;
        if (tag != null) {
            call(open -> {
                open.basicCancel(tag);
                return tag;
            });
        }
        acksAllowed = Long.MAX_VALUE;
    }

    @Override
    public OptionalLong expected() {
        return QueueReading.expected(request, backlog);
    }
}
