package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.cli.driver.Background;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages from a queue or a topic. It always calls {@code receive}, also for a long subscription: JMS would let only
 * a listener's own thread acknowledge, and that must wait until the command has written the message out.
 */
final class ConsumerSource implements Source {
    private static final Duration CLOSING = Duration.ofSeconds(30);

    private final Vendor vendor;
    private final Lease lease;
    private final ReadRequest request;
    private final Taking taking;
    private final MessageConsumer consumer;
    private final @Nullable BacklogEnd end;
    private final FromJms mapping;
    private final Map<Long, jakarta.jms.Message> unacknowledged = new HashMap<>();
    private long tag;
    private long held;
    private boolean acknowledgedAny;
    private boolean closed;

    ConsumerSource(
            Vendor vendor,
            Lease lease,
            ReadRequest request,
            Taking taking,
            MessageConsumer consumer,
            @Nullable BacklogEnd end) {
        this.vendor = vendor;
        this.lease = lease;
        this.request = request;
        this.taking = taking;
        this.consumer = consumer;
        this.end = end;
        this.mapping = new FromJms(vendor, request);
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        try {
            return receive(wait);
        } catch (Exception e) {
            throw lease.explain(e);
        }
    }

    private @Nullable Delivery receive(Duration wait) throws Exception {
        while (!exhausted() && (taking.kind() != Taking.Kind.COMMIT || unacknowledged.isEmpty())) {
            if (held >= ReadRequest.MAX_HELD) {
                throw request.heldTooMany();
            }
            jakarta.jms.Message message = consumer.receive(Math.max(1, wait.toMillis()));
            if (message == null) {
                lease.requireConnected();
                if (end != null) {
                    end.nothingCame(held + unacknowledged.size());
                }
                return null;
            }
            if (end == null || end.admits(message)) {
                Delivery delivery = mapping.delivery(message, ++tag);
                if (taking.kind() != Taking.Kind.AT_ONCE) {
                    unacknowledged.put(tag, message);
                }
                return delivery;
            }
            held++;
        }
        return null;
    }

    @Override
    public boolean exhausted() {
        return end != null && end.reached();
    }

    @Override
    public void acknowledge(Delivery delivery) {
        jakarta.jms.Message message = unacknowledged.remove(delivery.tag());
        if (message != null) {
            acknowledgedAny = true;
            try {
                taking.acknowledge(message);
            } catch (JMSException e) {
                throw mayRepeat(lease.explain(e));
            }
        }
    }

    @Override
    public void skip(Delivery delivery) {
        if (taking.kind() == Taking.Kind.COMMIT) {
            throw Failure.unsupported(
                    vendor.name() + " cannot leave a message and read on. Use --selector in place of --where");
        }
        held += unacknowledged.remove(delivery.tag()) == null ? 0 : 1;
    }

    @Override
    public OptionalLong expected() {
        return end == null || request.mode().filtered() ? OptionalLong.empty() : end.expected();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            lease.requireConnected();
            Background.start(() -> {
                        vendor.release(lease, consumer);
                        return true;
                    })
                    .get(CLOSING);
            lease.requireConnected();
        } catch (Exception e) {
            lease.abandon();
            if (acknowledgedAny && taking.kind() == Taking.Kind.INDIVIDUAL) {
                throw mayRepeat(lease.explain(e));
            }
        } finally {
            lease.close();
        }
    }

    private static Failure mayRepeat(Failure failure) {
        return failure.and("The last messages may be delivered again");
    }
}
