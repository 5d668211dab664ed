package mqsh.cli.driver.amqp;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/** The base of the sources that read a queue. It owns their channel, and acknowledges and requeues on it. */
abstract class ChannelSource implements Source {
    private static final int ACKS_PER_WRITE = 256;

    /**
     * A RabbitMQ channel has at most 32 commands in flight to a quorum queue. It buffers any more without order, and
     * drops them when it closes.
     */
    private static final int COMMANDS_AT_ONCE = 16;

    private static final Duration SETTLING = Duration.ofSeconds(3);

    final AmqpBroker broker;
    final LeasedConnection connection;
    final ClientChannel channel;
    final QueueProfile profile;
    final String queue;
    final ReadRequest request;
    final DeliveryBuffer buffer;
    final HeldTags held = new HeldTags();
    private final ArrayDeque<Long> unsent = new ArrayDeque<>();
    private long acknowledgedUpTo;
    private long acknowledged;
    private long acksSentBeforeAnswer;
    private long skipped;
    private long handedOut;
    private int fetchAhead = 1;
    private int competitorsAtStart;
    private boolean drained;

    ChannelSource(AmqpBroker broker, LeasedConnection connection, QueueProfile profile, ReadRequest request) {
        this.broker = broker;
        this.connection = connection;
        this.profile = profile;
        this.queue = profile.name();
        this.request = request;
        this.buffer = new DeliveryBuffer(
                request.from().holdsMessages() ? queue : null, request.span() == ReadRequest.Span.LISTEN);
        this.channel = connection.newChannel();
        this.competitorsAtStart = profile.consumersAtStart();
        channel.receive(buffer);
        channel.onEnd(why -> buffer.fail(() -> explain(connection.failure(why))));
    }

    Failure explain(Failure failure) {
        return AmqpBroker.saysMissing(failure) ? broker.missingQueue(queue) : failure;
    }

    <T> T call(LeasedConnection.Call<T> call) {
        long sent = acknowledged - unsent.size();
        T answer = buffer.whileUnbounded(() -> connection.call(channel, call));
        acksSentBeforeAnswer = sent;
        return answer;
    }

    final QueueStatus counts() {
        try {
            return call(open -> open.queueDeclarePassive(queue));
        } catch (Failure failure) {
            throw explain(failure);
        }
    }

    /** The next delivery, which is recorded as unacknowledged. */
    final @Nullable Delivery take(Duration wait) {
        Delivery delivery = buffer.poll(wait);
        if (delivery != null) {
            handedOut++;
            held.add(delivery.tag());
        }
        return delivery;
    }

    final long handedOut() {
        return handedOut;
    }

    final long skipped() {
        return skipped;
    }

    final int unsentAcks() {
        return unsent.size();
    }

    final int fetchAhead() {
        return fetchAhead;
    }

    /** How many more messages the request needs. With a filter there is no bound. */
    final long stillWanted() {
        return switch (request.mode()) {
            case TAKE_MATCHING, BROWSE_MATCHING -> ReadRequest.UNLIMITED;
            case BROWSE -> request.limit() - handedOut;
            case TAKE, TAKE_MOST -> request.limit() - (handedOut - skipped);
        };
    }

    /** How many more messages may be fetched, once all those fetched so far have been returned. */
    final long room() {
        if (skipped >= ReadRequest.MAX_HELD) {
            throw request.heldTooMany();
        }
        return Math.min(fetchAhead - (held.size() - skipped), ReadRequest.MAX_HELD - held.size());
    }

    @Override
    public void fetchAhead(int most) {
        fetchAhead = most;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        held.remove(delivery.tag());
        unsent.add(delivery.tag());
        acknowledged++;
        if (unsent.size() % ACKS_PER_WRITE == 0) {
            sendDueAcks();
        }
    }

    @Override
    public void skip(Delivery delivery) {
        skipped++;
    }

    @Override
    public final void flush() {
        sendDueAcks();
        Duration timeout = profile.consumerTimeout();
        if (!drained && held.oldestAge().compareTo(timeout.multipliedBy(3).dividedBy(4)) > 0) {
            throw new RefusedException(
                    "mqsh has held a message of " + request.from() + " for most of the " + Durations.format(timeout)
                            + " after which the broker counts it as failed, so it stopped and requeued it");
        }
    }

    void sendDueAcks() {
        sendAcks(Long.MAX_VALUE);
    }

    /**
     * Sends up to {@code most} acknowledgements, and returns how many. Consecutive tags share one frame, unless an
     * earlier message was skipped.
     */
    final long sendAcks(long most) {
        long count = Math.min(most, unsent.size());
        if (count <= 0 || !channel.isOpen()) {
            return 0;
        }
        try {
            long before = acknowledgedUpTo;
            for (long i = 0; i < count; i++) {
                long tag = unsent.remove();
                if (tag == acknowledgedUpTo + 1) {
                    acknowledgedUpTo = tag;
                } else {
                    channel.acknowledge(tag, false);
                }
            }
            if (acknowledgedUpTo > before) {
                channel.acknowledge(acknowledgedUpTo, true);
            }
            channel.push();
        } catch (IOException e) {
            buffer.fail(() -> connection.failure(e));
        }
        return count;
    }

    @Override
    public AllowedAttempts attempts() {
        return profile.attempts();
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        return DeliveryCounts.usedAttempts(delivery, profile.version());
    }

    @Override
    public OptionalLong waiting() {
        QueueStatus counts = counts();
        // A quorum queue with a slow leader reports 0 of everything. That shows when this consumer is not counted.
        boolean unanswered = counts.consumers() < ownConsumers() && counts.messages() == 0;
        return OptionalLong.of(unanswered ? 1 : counts.messages());
    }

    @Override
    public OptionalLong otherConsumers() {
        sendDueAcks();
        return OptionalLong.of(competitors(counts()));
    }

    final int competitors(QueueStatus counts) {
        return Math.max(0, counts.consumers() - ownConsumers());
    }

    /** How many of the consumers that the queue counts are this source. */
    abstract int ownConsumers();

    @Override
    public long confirmedRemovals() {
        return profile.isClassic() ? acksSentBeforeAnswer : 0;
    }

    /** Stops further deliveries, and passes on those that have arrived. */
    abstract void takeRest(Consumer<Delivery> each);

    @Override
    public final void drainPrefetched(Consumer<Delivery> each) {
        if (!drained) {
            drained = true;
            takeRest(each);
        }
    }

    /** Sends the last acknowledgements, and requeues the other messages at the least cost in delivery attempts. */
    void finish() {
        drainPrefetched(delivery -> {});
        sendAcks(Long.MAX_VALUE);
        if (profile.isClassic()) {
            return;
        }
        List<Long> batches = held.batchEnds();
        if (acknowledged > COMMANDS_AT_ONCE) {
            awaitSettled(batches.size(), this::counts);
        }
        if (DeliveryCounts.nackIsFree(profile.version())) {
            for (int i = 0; i < batches.size(); i++) {
                long last = batches.get(i);
                call(open -> open.requeueUpTo(last));
                if (i % COMMANDS_AT_ONCE == COMMANDS_AT_ONCE - 1) {
                    awaitSettled(batches.size() - i - 1, this::counts);
                }
            }
            if (!batches.isEmpty()) {
                awaitSettled(0, this::counts);
            }
        }
    }

    /**
     * Waits until the quorum queue has settled all but this many batches, each of which it counts as a consumer. A new
     * consumer of another client looks the same, hence the time limit.
     */
    private void awaitSettled(int batches, Supplier<QueueStatus> counts) {
        Deadline deadline = Deadline.after(SETTLING);
        for (int counted = counts.get().consumers();
                counted > competitorsAtStart + batches;
                counted = counts.get().consumers()) {
            if (deadline.passed()) {
                competitorsAtStart = counted - batches;
                return;
            }
            LockSupport.parkNanos(500_000);
        }
    }

    /** Waits until the quorum queue has taken back what closed channels held, which it does after their close. */
    final void awaitReturned(int openBatches) {
        awaitSettled(openBatches, () -> connection.call(control -> control.queueDeclarePassive(queue)));
    }

    /** Before RabbitMQ 4.3 the close is what requeues, and the next command could still find a quorum queue empty. */
    void afterClosing() {
        if (held.size() > 0 && profile.isQuorum() && !DeliveryCounts.nackIsFree(profile.version())) {
            try {
                awaitReturned(0);
            } catch (Failure gone) {
                // The broker has confirmed the close, so nothing is in doubt.
            }
        }
    }

    final void close(ClientChannel which) {
        connection.call(which, ClientChannel::close);
    }

    /** The broker confirms the channel's close only after it has processed every earlier acknowledgement. */
    @Override
    public void close() {
        try {
            finish();
            buffer.discard();
            close(channel);
            afterClosing();
        } catch (Failure failure) {
            buffer.discard();
            connection.close();
            if (acknowledged > 0) {
                throw failure;
            }
        } finally {
            broker.connections().release(connection);
        }
    }
}
