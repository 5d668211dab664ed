package mqsh.cli.driver.jms.reading;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.cli.driver.net.ListenerBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Listens to a topic or a temporary queue. No other consumer could get these messages, so each is acknowledged on
 * arrival.
 */
final class ListenerSource implements Source {
    private static final int BUFFERED = 256;

    private final Lease lease;
    private final FromJms mapping;
    private final ListenerBuffer<Supplier<Delivery>> heard = new ListenerBuffer<>(BUFFERED);
    private long tag;

    ListenerSource(Lease lease, FromJms mapping, MessageConsumer consumer) throws JMSException {
        this.lease = lease;
        this.mapping = mapping;
        consumer.setMessageListener(message -> heard.put(outcome(message)));
    }

    /** Converts on the client's listener thread, because no other thread can read a large body. */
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

    /** Pings first, because silence proves nothing if the broker no longer answers. */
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
