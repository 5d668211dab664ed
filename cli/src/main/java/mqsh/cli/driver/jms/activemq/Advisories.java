package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.apache.activemq.advisory.AdvisorySupport;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.filter.DestinationFilter;

/**
 * Queries the broker through its advisory topics, which replay the current state to a new subscriber. A replay has no
 * end marker. So a second subscription, to the connection advisories, supplies one: it always gets a message, about
 * mqsh's own connection.
 */
final class Advisories {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final long BRIEF_MILLIS = 20;

    private Advisories() {}

    static boolean isTemporary(String queue) {
        return queue.startsWith("ID:");
    }

    /** The names of the queues, or as many as came before the wanted one. Empty if the broker sends no advisories. */
    static Optional<Collection<String>> queuesUpTo(Lease lease, String wanted) throws JMSException {
        Set<String> names = new HashSet<>();
        try (MessageConsumer queues = lease.session()
                .createConsumer(
                        isTemporary(wanted)
                                ? AdvisorySupport.TEMP_QUEUE_ADVISORY_TOPIC
                                : AdvisorySupport.QUEUE_ADVISORY_TOPIC)) {
            if (!collect(queues, names, wanted)) {
                if (brokerTime(lease).isEmpty()) {
                    return Optional.empty();
                }
                collect(queues, names, wanted);
            }
            return Optional.of(names);
        } catch (JMSSecurityException e) {
            return Optional.empty();
        }
    }

    private static boolean collect(MessageConsumer queues, Set<String> names, String wanted) throws JMSException {
        while (!names.contains(wanted) && queues.receive(BRIEF_MILLIS) instanceof ActiveMQMessage advisory) {
            if (advisory.getDataStructure() instanceof DestinationInfo info) {
                if (info.isAddOperation()) {
                    names.add(info.getDestination().getPhysicalName());
                } else {
                    names.remove(info.getDestination().getPhysicalName());
                }
            }
        }
        return names.contains(wanted);
    }

    /** How many consumers compete for the queue, those of wildcards included. Empty if the broker sends no advisories. */
    static OptionalLong consumers(Lease lease, ActiveMQQueue queue) throws JMSException {
        Set<ConsumerId> consumers = new HashSet<>();
        try (MessageConsumer all = lease.session()
                .createConsumer(new ActiveMQTopic(AdvisorySupport.QUEUE_CONSUMER_ADVISORY_TOPIC_PREFIX + ">"))) {
            if (brokerTime(lease).isEmpty()) {
                return OptionalLong.empty();
            }
            while (all.receive(BRIEF_MILLIS) instanceof ActiveMQMessage advisory) {
                if (advisory.getDataStructure() instanceof ConsumerInfo info
                        && !info.isBrowser()
                        && DestinationFilter.parseFilter(info.getDestination()).matches(queue)) {
                    consumers.add(info.getConsumerId());
                }
            }
            return consumers.isEmpty() ? OptionalLong.empty() : OptionalLong.of(consumers.size());
        } catch (JMSSecurityException e) {
            return OptionalLong.empty();
        }
    }

    /**
     * The broker's current time. When this returns, everything that the broker sent earlier on this connection has
     * arrived.
     */
    static OptionalLong brokerTime(Lease lease) throws JMSException {
        try (MessageConsumer connections =
                lease.session().createConsumer(AdvisorySupport.getConnectionAdvisoryTopic())) {
            for (Deadline timeout = Deadline.after(TIMEOUT); !timeout.passed(); lease.requireConnected()) {
                if (connections.receive(Cancellation.SLICE.toMillis()) instanceof ActiveMQMessage advisory) {
                    return OptionalLong.of(advisory.getBrokerInTime());
                }
                lease.madeProgress();
            }
            lease.ping();
            return OptionalLong.empty();
        } catch (JMSSecurityException e) {
            return OptionalLong.empty();
        }
    }
}
