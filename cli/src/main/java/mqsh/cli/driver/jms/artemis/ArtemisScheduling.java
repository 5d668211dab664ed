package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.time.Duration;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.Scheduling;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** On Artemis, a scheduled message waits in its queue, where neither a consumer nor a browser gets it. */
final class ArtemisScheduling implements Scheduling {
    @Override
    public void prepare(Lease lease, MessageProducer producer, Duration delay) {}

    @Override
    public void mark(Message message, Duration delay) throws JMSException {
        message.setJMSDeliveryTime(System.currentTimeMillis() + delay.toMillis());
    }

    @Override
    public JmsReadTarget toRead(
            Lease lease,
            ReadRequest request,
            Destinations.@Nullable Subscription subscription,
            @Nullable String selector)
            throws Exception {
        if (subscription == null && !request.from().holdsMessages()) {
            throw new UsageException("on Artemis each subscription to " + request.from()
                    + " has its own scheduled messages. Name one with --durable");
        }
        ArtemisQueue queue = subscription == null
                ? QueueLookup.require(
                        lease, request.from().name(), request.options().has(DriverOption.CREATE))
                : QueueLookup.require(lease, ArtemisDestinations.queueOf(subscription), false);
        return new ScheduledTarget(lease, queue, request, selector);
    }
}
