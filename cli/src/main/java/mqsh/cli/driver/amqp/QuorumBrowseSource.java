package mqsh.cli.driver.amqp;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/**
 * Peeks at a quorum queue before RabbitMQ 4.3. There a nack moves a message to the back, and the order is kept only by
 * closing a channel whose consumer is still active. So each further batch has its own channel.
 */
final class QuorumBrowseSource extends ConsumeSource {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final List<ClientChannel> batches = new ArrayList<>();

    QuorumBrowseSource(
            AmqpBroker broker, LeasedConnection connection, QueueProfile profile, ReadRequest request, long backlog) {
        super(broker, connection, profile, request, backlog, ReadRequest.MAX_HELD);
    }

    @Override
    void finish() {
        if (attempts().isLimited()) {
            super.finish();
        } else {
            buffer.discard();
            holdRestOfReturned(this::hold);
        }
    }

    private @Nullable Delivery hold(int size) {
        ClientChannel batch = connection.newChannel();
        batches.add(batch);
        DeliveryBuffer arriving = new DeliveryBuffer(queue, false);
        batch.receive(arriving);
        connection.call(batch, open -> open.basicQos(size).basicConsume(queue, FieldTable.EMPTY, () -> {}));
        Delivery last = null;
        for (int i = 0; i < size && (i == 0 || last != null); i++) {
            last = arriving.poll(TIMEOUT);
        }
        arriving.discard();
        return last;
    }

    @Override
    void afterClosing() {
        for (int i = 0; i < batches.size(); i++) {
            // The queue notices a closed channel with a delay, and must notice them in order.
            awaitReturned(batches.size() - i);
            close(batches.get(i));
        }
        super.afterClosing();
    }
}
