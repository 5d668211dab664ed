package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Handoff;
import mqsh.cli.driver.Source;
import org.jspecify.annotations.Nullable;

/** Hears a topic or a temporary queue, whose messages nobody else could get. So each is acknowledged as it comes. */
final class ListenerSource implements Source {
    private static final int BUFFERED = 256;

    private final Lease lease;
    private final FromJms mapping;
    private final Handoff<Supplier<Delivery>> heard = new Handoff<>(BUFFERED);
    private long tag;

    ListenerSource(Lease lease, FromJms mapping, MessageConsumer consumer) throws JMSException {
        this.lease = lease;
        this.mapping = mapping;
        consumer.setMessageListener(message -> heard.put(outcome(message)));
    }

    /** On the client's thread, where alone a large body can be read. */
    private Supplier<Delivery> outcome(jakarta.jms.Message message) {
        try {
            Delivery delivery = mapping.delivery(message, ++tag);
            return () -> delivery;
        } catch (JMSException | RuntimeException e) {
            return () -> {
                throw lease.explain(e);
            };
        }
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Supplier<Delivery> outcome = heard.poll(wait);
        if (outcome == null) {
            lease.requireConnected();
            return null;
        }
        return outcome.get();
    }

    @Override
    public boolean exhausted() {
        return false;
    }

    /** A listener's silence counts only once the broker has shown that it still answers. */
    @Override
    public OptionalLong waiting() {
        lease.ping();
        return OptionalLong.of(heard.size());
    }

    @Override
    public OptionalLong otherConsumers() {
        return OptionalLong.of(0);
    }

    @Override
    public void close() {
        heard.close();
        lease.close();
    }
}
