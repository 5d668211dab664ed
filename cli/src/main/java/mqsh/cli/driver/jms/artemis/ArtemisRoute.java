package mqsh.cli.driver.jms.artemis;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * Routes a message to one queue and no other. It sends to the plain address wherever it can, as an application would,
 * because the broker files dead and expired messages under the address that they were sent to.
 */
final class ArtemisRoute {
    private final Lease lease;
    private final ArtemisQueue queue;
    private boolean shared;
    private boolean clustered;

    /** Call it on the lease's thread. */
    ArtemisRoute(Lease lease, ArtemisQueue queue) throws Exception {
        this.lease = lease;
        this.queue = queue;
        ClientSession session = CoreManagement.core(lease.session());
        for (SimpleString other :
                session.addressQuery(SimpleString.of(queue.address())).getQueueNames()) {
            if (!shared && !other.toString().equals(queue.name())) {
                Optional<ArtemisQueue> local = QueueLookup.find(session, other.toString());
                clustered |= local.isEmpty();
                shared = local.filter(rival -> isMulticast(rival) == isMulticast(queue))
                        .isPresent();
            }
        }
    }

    JmsSendTarget sendTarget(PublishRequest request) {
        ArtemisManagement management = CoreManagement.of(lease);
        // A multicast address can gain a subscriber at any time, which must not get the messages for this queue.
        boolean plain = !shared && !isMulticast(queue);
        byte[] binding = plain ? null : bindingIfNeeded(management);
        String address = plain || binding != null ? queue.address() : queue.address() + "::" + queue.name();
        ActiveMQDestination destination = isMulticast(queue)
                ? ActiveMQDestination.createTopic(address)
                : ActiveMQDestination.createQueue(address);
        destination.setCreated(true); // Otherwise the client creates a queue with the address's name.
        Consumer<jakarta.jms.Message> filter = queue.filter().isEmpty()
                ? message -> {}
                : new QueueFilter(
                        "queue '" + queue.name() + "' on " + lease.connector().name(), queue.filter());
        return new JmsSendTarget(
                destination,
                binding == null ? filter : filter.andThen(message -> routeTo(binding, message)),
                DestinationFacts.matters(request) && !clustered
                        ? new EnqueueCount(new Destination.Queue(queue.name()), () -> management.added(queue.name()))
                        : null);
    }

    /**
     * The queue's binding id, which routes a message sent to the plain address to that queue alone. Null if it is not
     * needed.
     */
    private byte @Nullable [] bindingIfNeeded(ArtemisManagement management) {
        try {
            if (!management.settings(queue.address()).sortsDeadByAddress()) {
                return null;
            }
            return management
                    .row(queue.name())
                    .map(row -> ByteBuffer.allocate(Long.BYTES)
                            .putLong(row.path("id").asLong())
                            .array())
                    .orElseThrow(() -> lease.connector().missingQueue(queue.name(), List.of()));
        } catch (RefusedException failure) {
            return null;
        }
    }

    private static void routeTo(byte[] binding, jakarta.jms.Message message) {
        ((ActiveMQMessage) message).getCoreMessage().putBytesProperty(Message.HDR_ROUTE_TO_IDS, binding);
    }

    private static boolean isMulticast(ArtemisQueue queue) {
        return queue.is(ArtemisQueue.Trait.MULTICAST);
    }
}
