package mqsh.cli.driver.amqp;

import java.time.Duration;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive queue for listening to an exchange or for replies. It has a length limit and drops its oldest messages,
 * so a slow reader never blocks or fails a publisher. Dropped messages are dead-lettered to a second queue of length
 * one, which tells the reader that it missed some.
 */
final class PrivateQueue extends ConsumeSource {
    private static final int PREFETCH = 8_192;
    private static final long MAX_MESSAGES = 100_000;
    private static final long MAX_BYTES = 128 * 1024 * 1024;
    private static final Duration UPKEEP_INTERVAL = Duration.ofSeconds(2);

    /** The argument by which another mqsh knows such a queue. */
    private static final String MARK = "x-mqsh-listener";

    /** Routes messages to the queue. Its methods run on the command's thread. */
    interface Feed {
        /** Binds the queue. It is called again every few seconds. */
        void connect(PrivateQueue queue);

        /** The delivery as the user should see it, or null to ignore it. */
        default @Nullable Delivery present(Delivery delivery) {
            return delivery;
        }

        default void disconnect() {}
    }

    private record Names(String queue, @Nullable String overflow) {}

    private final Feed feed;
    private final @Nullable String overflow;
    private final ReadRequest wanted;
    private Deadline nextUpkeep = Deadline.after(UPKEEP_INTERVAL);

    /** How many had reached the queue when it was told to stop. */
    private long heard = ReadRequest.UNLIMITED;

    private PrivateQueue(
            AmqpBroker broker,
            LeasedConnection connection,
            QueueProfile profile,
            Names names,
            ReadRequest wanted,
            Feed feed) {
        super(broker, connection, profile, takingAll(wanted), ReadRequest.UNLIMITED, PREFETCH);
        this.wanted = wanted;
        this.feed = feed;
        this.overflow = names.overflow();
    }

    static boolean isOne(QueueDefinition queue) {
        return queue.exclusive() && queue.arguments().flag(MARK);
    }

    /** Nobody else reads this queue, so all that arrives is taken, whatever the command does with it. */
    private static ReadRequest takingAll(ReadRequest wanted) {
        return new ReadRequest(
                new Destination.Topic(wanted.from().name()),
                ReadRequest.Mode.TAKE,
                ReadRequest.Span.LISTEN,
                ReadRequest.UNLIMITED,
                wanted.force(),
                wanted.options(),
                wanted.notices());
    }

    static PrivateQueue open(AmqpBroker broker, ReadRequest wanted, Feed feed) {
        PrivateQueue queue = broker.connections().handOver(connection -> {
            Names names = declare(connection);
            return new PrivateQueue(
                    broker,
                    connection,
                    QueueProfile.withoutLimits(broker, connection, names.queue()),
                    names,
                    wanted,
                    feed);
        });
        try {
            feed.connect(queue);
            queue.started();
            return queue;
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    private static Names declare(LeasedConnection connection) {
        FieldTable bounded = FieldTable.builder()
                .put("x-queue-type", "classic")
                .put(MARK, true)
                .put("x-overflow", "drop-head")
                .put("x-max-length", MAX_MESSAGES)
                .build();
        try {
            // Naming a dead-letter exchange also keeps a policy from sending what is dropped to a real one.
            FieldTable toDefault = bounded.with("x-dead-letter-exchange", FieldValue.of(""));
            String overflow = declare(
                    connection,
                    toDefault.toBuilder()
                            .put("x-max-length", 1)
                            .put("x-dead-letter-routing-key", "mqsh.nowhere." + System.nanoTime())
                            .build());
            return new Names(
                    declare(
                            connection,
                            toDefault.toBuilder()
                                    .put("x-max-length-bytes", MAX_BYTES)
                                    .put("x-dead-letter-routing-key", overflow)
                                    .build()),
                    overflow);
        } catch (RefusedException failure) {
            // A user who may not write may not dead-letter either. Then only the length shows that the queue is full.
            return new Names(declare(connection, bounded), null);
        }
    }

    private static String declare(LeasedConnection connection, FieldTable arguments) {
        return connection
                .call(channel -> channel.queueDeclareExclusive(arguments))
                .name();
    }

    /** A declaration on this connection, but on another channel, which an error may close. */
    <T> T declare(LeasedConnection.Call<T> call) {
        return buffer.whileUnbounded(() -> connection.call(call));
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (nextUpkeep.passed()) {
            reportLoss();
            feed.connect(this);
            nextUpkeep = Deadline.after(UPKEEP_INTERVAL);
        }
        for (Delivery delivery = super.next(wait); delivery != null; delivery = super.next(Duration.ZERO)) {
            super.acknowledge(delivery);
            Delivery shown = feed.present(delivery);
            if (shown != null) {
                return shown;
            }
        }
        if (heard != ReadRequest.UNLIMITED && wait.compareTo(Cancellation.SLICE) >= 0) {
            // Some of those that were counted may have been dropped since.
            countHeard();
        }
        return null;
    }

    /** A listener stops at once. Any other reader still gets the messages that have already reached the queue. */
    @Override
    public boolean stop() {
        if (wanted.span() == ReadRequest.Span.LISTEN) {
            return super.stop();
        }
        countHeard();
        return true;
    }

    private void countHeard() {
        long waiting = counts().messages();
        heard = Math.min(heard, buffer.received() + waiting);
    }

    @Override
    public boolean exhausted() {
        return handedOut() >= heard || super.exhausted();
    }

    @Override
    public void acknowledge(Delivery delivery) {}

    @Override
    public void skip(Delivery delivery) {}

    /** The queue holds only copies, so acknowledging removes nothing that anyone else would get. */
    @Override
    public boolean removes() {
        return false;
    }

    private void reportLoss() {
        boolean lost = overflow == null
                ? declare(channel -> channel.queueDeclarePassive(queue)).messages() >= MAX_MESSAGES
                : declare(channel -> channel.queuePurge(overflow)) > 0;
        if (!lost) {
            return;
        }
        String missed = "missed some messages: they came faster than they were read. Narrow the pattern";
        if (wanted.span() == ReadRequest.Span.WATCH && !wanted.force()) {
            throw new RefusedException(missed + ", or add --force to judge by what mqsh sees");
        }
        request.notices().accept(missed + ", or write to a file");
    }

    /** Closing the connection deletes its queues, and with them their bindings. */
    @Override
    public void close() {
        buffer.discard();
        try {
            if (connection.isUsable()) {
                reportLoss();
            }
        } finally {
            connection.close();
            broker.connections().release(connection);
            feed.disconnect();
        }
    }
}
