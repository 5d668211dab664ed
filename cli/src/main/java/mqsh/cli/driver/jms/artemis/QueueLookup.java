package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.utils.CompositeAddress;

/** Finds a queue with the queries that need no {@code manage} right. Use it on the lease's thread. */
final class QueueLookup {
    private QueueLookup() {}

    /** Fails if the queue does not exist and is not to be created. */
    static ArtemisQueue require(Lease lease, String name, boolean create) throws Exception {
        ClientSession session = CoreManagement.core(lease.session());
        Optional<ArtemisQueue> found = find(session, name);
        if (found.isEmpty() && create) {
            session.createQueue(QueueConfiguration.of(name)
                    .setRoutingType(RoutingType.ANYCAST)
                    .setAutoCreateAddress(true));
            found = find(session, name);
        }
        if (found.isEmpty()) {
            throw missing(lease, name, session.addressQuery(SimpleString.of(name)));
        }
        return found.get();
    }

    static Optional<ArtemisQueue> find(ClientSession session, String name) throws ActiveMQException {
        ClientSession.QueueQuery queue = session.queueQuery(SimpleString.of(name));
        // For the name of another cluster node's queue, the broker describes its own queue that forwards to that node.
        if (!queue.isExists()
                || !CompositeAddress.extractQueueName(queue.getName().toString())
                        .equals(CompositeAddress.extractQueueName(name))) {
            return Optional.empty();
        }
        return Optional.of(new ArtemisQueue(
                CompositeAddress.extractQueueName(queue.getName().toString()),
                queue.getAddress().toString(),
                Objects.toString(queue.getFilterString(), ""),
                requireNonNullElse(queue.getRingSize(), -1L),
                queue.getConsumerCount(),
                ArtemisQueue.traits(trait -> switch (trait) {
                    case MULTICAST -> queue.getRoutingType() == RoutingType.MULTICAST;
                    case TEMPORARY -> queue.isTemporary();
                    case DISABLED -> Boolean.FALSE.equals(queue.isEnabled());
                    case PURGED_WITHOUT_CONSUMERS -> queue.isPurgeOnNoConsumers();
                    case DELETED_WITH_MESSAGES ->
                        Boolean.TRUE.equals(queue.isAutoDelete())
                                && requireNonNullElse(queue.getAutoDeleteMessageCount(), 0L) != 0;
                    case LAST_VALUE -> Boolean.TRUE.equals(queue.isLastValue()) || queue.getLastValueKey() != null;
                    case NON_DESTRUCTIVE -> Boolean.TRUE.equals(queue.isNonDestructive());
                })));
    }

    private static Failure missing(Lease lease, String name, ClientSession.AddressQuery address) {
        Connector broker = lease.connector();
        if (address.isExists() && !address.getQueueNames().isEmpty()) {
            return new NotFoundException(
                    "no queue '" + name + "' on " + broker.name() + ", but an address with the queues "
                            + address.getQueueNames() + ". Name one of them"
                            + (address.isSupportsMulticast() ? ", or topic://" + name : ""));
        }
        try {
            return broker.missingQueue(name, Json.texts(CoreManagement.of(lease).queues(), "name"));
        } catch (Failure notAllowed) {
            return broker.missingQueue(name, List.of());
        }
    }
}
