package mqsh.cli.driver.amqp;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.StreamOffset;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** Reads a stream, which removes nothing: acknowledgements only ask for more. */
final class StreamSource extends ChannelSource {
    private static final int PREFETCH = 1_000;

    /** A stream does not say where it ends, so its backlog is over after this much silence. */
    private static final Duration SILENCE = Duration.ofSeconds(1);

    private Deadline silentUntil = Deadline.after(SILENCE);

    StreamSource(AmqpBroker broker, LeasedConnection connection, QueueProfile profile, ReadRequest request) {
        super(broker, connection, profile, request);
    }

    StreamSource started() {
        FieldValue offset = StreamOffset.of(request);
        ConsumeSource.consume(
                this,
                PREFETCH,
                FieldTable.builder().put("x-stream-offset", offset).build());
        silentUntil = Deadline.after(SILENCE);
        return this;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = buffer.poll(wait);
        if (delivery != null) {
            super.acknowledge(delivery);
            silentUntil = Deadline.after(SILENCE);
        }
        return delivery;
    }

    @Override
    public void acknowledge(Delivery delivery) {}

    /** Restarts the silence timer, since the broker sends nothing while it waits for acknowledgements. */
    @Override
    void sendDueAcks() {
        if (unsentAcks() > 0) {
            silentUntil = Deadline.after(SILENCE);
        }
        super.sendDueAcks();
    }

    @Override
    public void skip(Delivery delivery) {}

    /** A stream has no count of what this reader has yet to see, and every reader sees all. */
    @Override
    public OptionalLong waiting() {
        boolean silent = silentUntil.passed();
        // Any deliveries that a stalled network or broker has delayed arrive before this answer.
        call(open -> open.queueDeclarePassive(queue));
        return OptionalLong.of(silent && buffer.isEmpty() ? 0 : 1);
    }

    @Override
    public OptionalLong otherConsumers() {
        return OptionalLong.of(0);
    }

    @Override
    int ownConsumers() {
        return 1;
    }

    @Override
    void takeRest(Consumer<Delivery> each) {}

    @Override
    void finish() {}

    @Override
    public boolean removes() {
        return false;
    }

    /** Only {@link #waiting} can tell. */
    @Override
    public boolean exhausted() {
        return false;
    }
}
