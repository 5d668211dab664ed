package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.Queue;
import java.util.List;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.utils.CompositeAddress;

/** What the broker says of a queue, and what follows from it for a sender or a reader. */
final class QueueFacts {
    private final Vendor vendor;
    private final Lease lease;
    private final String name;
    private final ClientSession.QueueQuery queue;

    /** Exit 4 if there is no such queue. */
    QueueFacts(Vendor vendor, Lease lease, String name, boolean create) throws Exception {
        this.vendor = vendor;
        this.lease = lease;
        this.name = name;
        ClientSession session = Artemis.core(lease.session());
        ClientSession.QueueQuery found = session.queueQuery(SimpleString.of(name));
        if (!found.isExists() && create) {
            session.createQueue(QueueConfiguration.of(name)
                    .setRoutingType(RoutingType.ANYCAST)
                    .setAutoCreateAddress(true));
            found = session.queueQuery(SimpleString.of(name));
        }
        if (!found.isExists()) {
            throw missing(session.addressQuery(SimpleString.of(name)));
        }
        this.queue = found;
    }

    private Failure missing(ClientSession.AddressQuery address) throws Exception {
        if (address.isExists() && !address.getQueueNames().isEmpty()) {
            return Failure.notFound("no queue '" + name + "' on " + vendor.name() + ", but an address with the queues "
                    + address.getQueueNames() + ". Name one of them"
                    + (address.isSupportsMulticast() ? ", or topic://" + name : ""));
        }
        try {
            return vendor.missingQueue(name, Json.texts(new Management(vendor, lease).queues(), "name"));
        } catch (Failure notAllowed) {
            return vendor.missingQueue(name, List.of());
        }
    }

    ClientSession.QueueQuery query() {
        return queue;
    }

    /** With its address, so that the address's other queues get nothing. */
    private String qualifiedName() {
        return queue.isTemporary() && queue.getAddress().equals(queue.getName())
                ? name
                : CompositeAddress.toFullyQualified(queue.getAddress(), queue.getName())
                        .toString();
    }

    Queue toRead(ReadRequest request) {
        if (request.mode().takes() && !request.force()) {
            boolean deletedWithMessages = Boolean.TRUE.equals(queue.isAutoDelete())
                    && requireNonNullElse(queue.getAutoDeleteMessageCount(), 0L) != 0;
            if (queue.isPurgeOnNoConsumers() || deletedWithMessages) {
                throw Failure.refused(
                        request.from()
                                + " drops its messages when its last consumer leaves, which could be mqsh. Use peek, or add --force");
            }
            if (Boolean.TRUE.equals(queue.isNonDestructive())) {
                throw Failure.unsupported("messages cannot be removed from " + request.from()
                        + ", which is non-destructive. Use peek or copy, or add --force to read it all the same");
            }
        }
        return ActiveMQDestination.createQueue(qualifiedName());
    }

    /** Artemis confirms a message that it routes nowhere. */
    Vendor.Outlet outlet(PublishRequest request) throws Exception {
        String where = "queue '" + name + "' on " + vendor.name();
        if (Boolean.FALSE.equals(queue.isEnabled())
                || (queue.isPurgeOnNoConsumers() && queue.getConsumerCount() == 0)) {
            throw Failure.notFound(
                    where + " would drop the message: it is disabled, or takes none while it has no consumer");
        }
        if (request.guarded() && !request.force()) {
            new ResendChecks(new Management(vendor, lease), queue, where, request.notices()).requireNoDrops();
        }
        jakarta.jms.Destination destination = queue.getRoutingType() == RoutingType.MULTICAST
                ? ActiveMQDestination.createTopic(qualifiedName())
                : ActiveMQDestination.createQueue(qualifiedName());
        SimpleString filter = queue.getFilterString();
        return filter == null
                ? Vendor.Outlet.of(destination)
                : new Vendor.Outlet(destination, new QueueFilter(where, filter.toString()));
    }
}
