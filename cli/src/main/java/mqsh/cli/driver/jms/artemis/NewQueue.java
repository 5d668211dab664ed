package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.entity.QueueArgument;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.apache.activemq.artemis.utils.SelectorTranslator;

/**
 * A queue as {@code queue create} asks for it.
 *
 * @param filter as the broker stores it; empty for none
 */
record NewQueue(String name, String address, RoutingType routing, String filter) {
    private static final String TYPE = QueueArgument.QUEUE_TYPE.argument();

    static NewQueue of(Connector broker, String queue, FieldTable arguments) {
        for (String argument : arguments.entries().keySet()) {
            if (!List.of("address", "filter", TYPE).contains(argument)) {
                throw new UnsupportedException(broker.name() + " takes '" + argument
                        + "' from its own configuration, if at all. Give only --address, --filter and --type");
            }
        }
        String type = given(arguments, TYPE, "anycast").toLowerCase(Locale.ROOT);
        if (!List.of("anycast", "multicast").contains(type)) {
            throw new UnsupportedException(
                    broker.name() + " has no " + type + " queues. Its types are anycast and multicast");
        }
        String[] parts = queue.split("::", 2);
        String address = given(arguments, "address", parts[0]);
        if (parts.length > 1 && !address.equals(parts[0])) {
            throw new UsageException("'" + queue + "' names another address than '" + address + "'. Give it once");
        }
        if (address.isBlank() || parts[parts.length - 1].isBlank()) {
            throw new UsageException("the queue and its address each need a name");
        }
        String filter = given(arguments, "filter", "");
        return new NewQueue(
                parts[parts.length - 1],
                address,
                RoutingType.valueOf(type.toUpperCase(Locale.ROOT)),
                filter.isBlank() ? "" : SelectorTranslator.convertToActiveMQFilterString(filter));
    }

    private static String given(FieldTable arguments, String name, String absent) {
        return Objects.toString(arguments.get(name), absent);
    }

    /** Does nothing if the same queue exists, and refuses if one of that name differs. */
    void create(Lease lease) throws ActiveMQException, JMSException {
        ClientSession session = CoreManagement.core(lease.session());
        ArtemisQueue existing = QueueLookup.find(session, name).orElse(null);
        if (existing == null) {
            requireValidFilter();
            ArtemisTopicChanges.allow(lease, address, routing);
            session.createQueue(QueueConfiguration.of(name)
                    .setAddress(address)
                    .setRoutingType(routing)
                    .setFilterString(filter.isEmpty() ? null : filter));
            return;
        }
        NewQueue actual = new NewQueue(
                name,
                existing.address(),
                existing.is(ArtemisQueue.Trait.MULTICAST) ? RoutingType.MULTICAST : RoutingType.ANYCAST,
                existing.filter());
        if (!actual.equals(this)) {
            throw new RefusedException(
                    "queue '" + name + "' exists on " + lease.connector().name() + " as " + actual + ", not as " + this
                            + ". Delete it first, or choose another name");
        }
    }

    /** Runs before the address is created, so that a faulty filter leaves nothing behind. */
    private void requireValidFilter() {
        try {
            if (!filter.isEmpty()) {
                SelectorParser.parse(filter);
            }
        } catch (FilterException e) {
            throw new UsageException(
                    "'" + filter + "' is not a filter. Write it as a selector: region = 'eu' AND total > 100", e);
        }
    }

    @Override
    public String toString() {
        return routing.name().toLowerCase(Locale.ROOT) + " on address '" + address + "'"
                + (filter.isEmpty() ? " without a filter" : " with the filter " + filter);
    }
}
