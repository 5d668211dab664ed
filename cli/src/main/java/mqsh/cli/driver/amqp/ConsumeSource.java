package mqsh.cli.driver.amqp;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/**
 * Reads with {@code basic.consume}, without being sent more messages than it wants. The broker delivers at most the
 * prefetch plus one message for each acknowledgement, and a consumer's prefetch cannot be changed. So the consumer is
 * replaced in order to change the prefetch or to read past skipped messages. The deliveries to one consumer are called
 * a batch. A consumer is cancelled only when no delivery is in transit, since a quorum queue would count that one as
 * returned.
 */
class ConsumeSource extends ChannelSource {
    /** How long acknowledgements are held back while the rest of a batch is awaited. */
    private static final Duration WITHHOLDING = Duration.ofMillis(200);

    private static final Duration QUIET = Duration.ofMillis(100);
    private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(2);

    /**
     * When peeking, each further batch is this fraction of what is held, which bounds how many are fetched needlessly.
     */
    private static final int BATCH_DIVISOR = 8;

    private final long backlog;

    private final int lastingPrefetch;
    private @Nullable String consumerTag;
    private long batchStart;
    private int prefetch;

    /** The most deliveries that the broker can have made on this channel. */
    private long granted;

    private long skippedBeforeBatch;
    private long heldBeforeBatch;
    private long provenRemovals;
    private @Nullable Deadline withheldUntil;
    private @Nullable Delivery last;
    private boolean stopped;

    /**
     * @param backlog the most messages to read, matching or not
     * @param lastingPrefetch see {@link ReadPlan#prefetch}
     */
    ConsumeSource(
            AmqpBroker broker,
            LeasedConnection connection,
            QueueProfile profile,
            ReadRequest request,
            long backlog,
            int lastingPrefetch) {
        super(broker, connection, profile, request);
        this.backlog = backlog;

        this.lastingPrefetch = lastingPrefetch;
    }

    /** Starts consuming. A read of the backlog waits until the first {@link #next}, when its prefetch is known. */
    ConsumeSource started() {
        if (request.span() != ReadRequest.Span.BACKLOG) {
            replenish(true);
        }
        return this;
    }

    static String consume(ChannelSource source, int prefetch, FieldTable arguments) {
        return source.call(channel -> channel.basicQos(prefetch)
                .basicConsume(source.queue, arguments, () -> source.buffer.fail(() -> whyCancelled(source))));
    }

    /** The broker gives no reason, so the queue is asked whether it still exists. */
    private static Failure whyCancelled(ChannelSource source) {
        String queue = "queue '" + source.queue + "' on " + source.broker.name();
        try {
            source.buffer.whileUnbounded(
                    () -> source.connection.call(channel -> channel.queueDeclarePassive(source.queue)));
        } catch (Failure failure) {
            return AmqpBroker.saysMissing(failure) ? new NotFoundException(queue + " was deleted") : failure;
        }
        return new UnreachableException(
                queue + " cancelled the consumer, as it does when its node fails or a message is held too long");
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (!stopped && handedOut() >= granted) {
            replenish(wait.compareTo(Cancellation.SLICE) >= 0);
        }
        Delivery delivery = take(exhausted() ? Duration.ZERO : wait);
        last = delivery == null ? last : delivery;
        return delivery;
    }

    /** The most messages to read in all. */
    private long target() {
        return handedOut() + Math.min(backlog - handedOut(), stillWanted());
    }

    /** Fetches more, once every granted delivery has been returned. A small batch is started only when idle. */
    private void replenish(boolean idle) {
        long remaining = target() - handedOut();
        if (remaining <= 0) {
            return;
        }
        long room = room();
        if (consumerTag != null
                && (lastingPrefetch != ReadPlan.BY_BATCHES || (prefetchFits() && skipped() == skippedBeforeBatch))) {
            advanceWindow();
        } else if (lastingPrefetch != ReadPlan.BY_BATCHES) {
            beginBatch((int) Math.min(remaining, lastingPrefetch));
        } else if (room > 0 && (idle || held.size() - skipped() <= fetchAhead() / 2)) {
            beginBatch((int) Math.min(remaining, room));
        }
    }

    private void beginBatch(int size) {
        cancel();
        sendAcks(Long.MAX_VALUE);
        batchStart = buffer.received();
        held.beginBatch(batchStart + 1);
        skippedBeforeBatch = skipped();
        heldBeforeBatch = held.size() - skipped();
        prefetch = size;
        granted = batchStart + size;
        FieldTable arguments = request.span() == ReadRequest.Span.WATCH
                ? FieldTable.builder().put("x-priority", Integer.MAX_VALUE).build()
                : FieldTable.EMPTY;
        try {
            consumerTag = consume(this, size, arguments);
        } catch (Failure failure) {
            throw explain(failure);
        }
    }

    /** Whether the current consumer's prefetch still fits what is wanted. */
    private boolean prefetchFits() {
        return lastingPrefetch != ReadPlan.BY_BATCHES || (prefetch <= fetchAhead() && prefetch * 2L > fetchAhead());
    }

    /**
     * Sends as many acknowledgements as possible without triggering unwanted deliveries. Those for an earlier batch
     * trigger none.
     */
    private void advanceWindow() {
        long ofEarlierBatch = sendAcks(heldBeforeBatch);
        heldBeforeBatch -= ofEarlierBatch;
        granted += sendAcks(target() - granted);
    }

    @Override
    void sendDueAcks() {
        if (unsentAcks() == 0) {
            return;
        }
        if (consumerTag != null && prefetchFits()) {
            advanceWindow();
        }
        if (unsentAcks() > 0 && consumerTag != null && buffer.received() < granted) {
            withheldUntil = withheldUntil == null ? Deadline.after(WITHHOLDING) : withheldUntil;
            if (!withheldUntil.passed()) {
                return;
            }
            // The queue has too few messages to fill the batch, so the acknowledgements wait no longer.
            advanceWindow();
        }
        withheldUntil = null;
        if (unsentAcks() > 0) {
            cancel();
            sendAcks(Long.MAX_VALUE);
        }
    }

    private void cancel() {
        String tag = consumerTag;
        if (tag != null) {
            provenRemovals = provenByDeliveries();
            consumerTag = null;
            call(open -> open.basicCancel(tag));
            granted = buffer.received();
        }
    }

    /** Cancels the consumer, after the deliveries that the last acknowledgements triggered have arrived. */
    private void cancelWhenQuiet() {
        if (consumerTag != null && profile.isQuorum() && buffer.received() < granted) {
            Deadline deadline = Deadline.after(BATCH_TIMEOUT);
            long seen;
            do {
                seen = buffer.received();
            } while (buffer.awaitReceived(granted, QUIET) > seen && buffer.received() < granted && !deadline.passed());
        }
        cancel();
    }

    @Override
    public boolean exhausted() {
        return handedOut() >= target() || (stopped && buffer.isEmpty());
    }

    @Override
    public boolean stop() {
        stopped = true;
        cancelWhenQuiet();
        return true;
    }

    @Override
    void takeRest(Consumer<Delivery> each) {
        stop();
        drain(each);
        if (profile.isQuorum() && DeliveryCounts.nackIsFree(profile.version())) {
            holdRestOfReturned(size -> {
                beginBatch(size);
                buffer.awaitReceived(granted, BATCH_TIMEOUT);
                cancel();
                return drain(each);
            });
        }
    }

    /** Passes on every buffered delivery, and returns the last one. */
    private @Nullable Delivery drain(Consumer<Delivery> each) {
        Delivery newest = null;
        for (Delivery delivery = take(Duration.ZERO); delivery != null; delivery = take(Duration.ZERO)) {
            each.accept(delivery);
            newest = delivery;
            last = delivery;
        }
        return newest;
    }

    /**
     * A quorum queue puts a requeued message behind those requeued earlier, so requeueing only some of the redelivered
     * messages would change their order. This fetches the remaining ones first, a few at a time.
     *
     * @param holdBatch takes hold of so many more, and gives the last of them
     */
    final void holdRestOfReturned(IntFunction<@Nullable Delivery> holdBatch) {
        // With other consumers on the queue, the order is not guaranteed anyway.
        if (held.size() == 0 || profile.consumersAtStart() > 0 || !mayPrecedeReturned(last)) {
            return;
        }
        long holding = held.size();
        long most = Math.min(ReadRequest.MAX_HELD, holding + counts().messages());
        for (Delivery newest = last; holding < most && mayPrecedeReturned(newest); ) {
            int size = (int) Math.min(most - holding, Math.max(1, holding / BATCH_DIVISOR));
            newest = holdBatch.apply(size);
            holding += size;
        }
    }

    /**
     * Whether more redelivered messages may follow. It is false near a delivery limit, which matters more than order.
     */
    private boolean mayPrecedeReturned(@Nullable Delivery newest) {
        return newest != null
                && newest.redelivered()
                && LimitProximity.of(usedAttempts(newest), attempts()) == LimitProximity.LOW;
    }

    @Override
    int ownConsumers() {
        int live = consumerTag == null ? 0 : 1;
        return profile.isQuorum()
                ? live
                        + (int) held.batchEnds().stream()
                                .filter(tag -> live == 0 || tag <= batchStart)
                                .count()
                : live;
    }

    @Override
    public long confirmedRemovals() {
        return Math.max(super.confirmedRemovals(), provenByDeliveries());
    }

    /** Each delivery beyond a consumer's prefetch shows that the queue has dealt with an acknowledgement. */
    private long provenByDeliveries() {
        return provenRemovals + (consumerTag == null ? 0 : Math.max(0, buffer.received() - batchStart - prefetch));
    }

    @Override
    public OptionalLong expected() {
        return request.expected(backlog);
    }
}
