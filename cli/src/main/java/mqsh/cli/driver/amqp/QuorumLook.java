package mqsh.cli.driver.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * A look at the head of a quorum queue that keeps its order. Such a queue puts returned messages behind those that were
 * returned earlier, so looking at only some of those would rotate them. Before it lets go, this look therefore takes hold
 * of the rest of them, a few at a time, and then returns each lot in turn.
 */
final class QuorumLook extends ConsumeSource {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Each lot is this fraction of what is held, which bounds both the channels and the messages touched in vain. */
    private static final int LOT_DIVISOR = 16;

    private final List<Channel> lots = new ArrayList<>();
    private boolean lastWasReturnedBefore;

    QuorumLook(AmqpBroker broker, Link link, ReadRequest request, long backlog) {
        super(broker, link, request.from().name(), request, backlog, ReadRequest.MAX_HELD);
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = super.next(wait);
        lastWasReturnedBefore = delivery == null ? lastWasReturnedBefore : delivery.redelivered();
        return delivery;
    }

    @Override
    void finish() {
        for (long held = expected().orElse(0); lastWasReturnedBefore && held < ReadRequest.MAX_HELD; ) {
            AMQP.Queue.DeclareOk counts = counts();
            // Beside other consumers the queue has no order to keep.
            if (counts.getMessageCount() == 0 || counts.getConsumerCount() > lots.size() + 1) {
                return;
            }
            int size = (int) Math.min(counts.getMessageCount(), Math.max(1, held / LOT_DIVISOR));
            lastWasReturnedBefore = hold(size);
            held += size;
        }
    }

    /** Returns whether the last of them, too, had been returned before. */
    private boolean hold(int size) {
        Channel lot = link.newChannel();
        lots.add(lot);
        Inbox arriving = new Inbox(queue, false);
        link.frames().receive(lot.getChannelNumber(), arriving);
        link.call(lot, open -> {
            open.basicQos(size);
            return open.basicConsume(queue, false, new DefaultConsumer(open));
        });
        Delivery last = null;
        for (int i = 0; i < size && (i == 0 || last != null); i++) {
            last = arriving.poll(PATIENCE);
        }
        arriving.discard();
        return last != null && last.redelivered();
    }

    @Override
    void afterClosing() {
        for (int i = 0; i < lots.size(); i++) {
            // The queue learns of a closed channel a moment later, and must learn of them in order.
            Deadline deadline = Deadline.after(PATIENCE);
            while (counts().getConsumerCount() > lots.size() - i && !deadline.passed()) {
                LockSupport.parkNanos(1_000_000);
            }
            close(lots.get(i));
        }
    }

    private AMQP.Queue.DeclareOk counts() {
        return link.call(control -> control.queueDeclarePassive(queue));
    }
}
