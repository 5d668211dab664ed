package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.jms.vendor.Scheduling;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.NotFoundException;
import org.apache.activemq.artemis.api.core.Pair;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/** Opens Artemis's queues by their own names, whatever their addresses. A durable subscription is such a queue too. */
final class ArtemisDestinations implements Destinations {
    @Override
    public JmsSendTarget toSend(Lease lease, String name, PublishRequest request) throws Exception {
        if (request.create()) {
            ArtemisQueue.requireNoWildcard(name.replaceFirst("::.*", ""));
            if (request.isDryRun()
                    && QueueLookup.find(CoreManagement.core(lease.session()), name)
                            .isEmpty()) {
                return JmsSendTarget.of(ActiveMQDestination.createQueue(name));
            }
        }
        ArtemisQueue queue = QueueLookup.require(lease, name, request.create());
        queue.requireOpen();
        if (DestinationFacts.matters(request)) {
            CoreManagement.of(lease).arrival(queue, request.notices()).require(new Destination.Queue(name), request);
        }
        return new ArtemisRoute(lease, queue).sendTarget(request);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws Exception {
        String name = request.from().name();
        if (ArtemisQueue.isPattern(name)
                && QueueLookup.find(CoreManagement.core(lease.session()), name).isEmpty()) {
            throw new NotFoundException(
                    "no queue '" + name + "' on " + lease.connector().name()
                            + ", and one of that name would keep a copy of all that the pattern matches. To listen, write topic://"
                            + name);
        }
        ArtemisQueue queue = QueueLookup.require(lease, name, request.options().has(DriverOption.CREATE));
        return new ArtemisQueueTarget(lease, queue, request, selector);
    }

    @Override
    public JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws Exception {
        String topic = request.from().name();
        String selector = subscription.selector();
        String name = queueOf(subscription);
        boolean asWanted = QueueLookup.find(CoreManagement.core(lease.session()), name)
                .filter(queue -> queue.address().equals(topic)
                        && queue.filter().equals(selector == null ? "" : asStored(selector)))
                .isPresent();
        if (!subscription.exists() && !asWanted && request.span() != ReadRequest.Span.BACKLOG) {
            lease.session()
                    .createDurableSubscriber(
                            ActiveMQDestination.createTopic(topic),
                            subscription.id().name(),
                            selector,
                            false)
                    .close();
        }
        return new ArtemisQueueTarget(lease, QueueLookup.require(lease, name, false), request, null);
    }

    /** Uses only the queries that need no {@code manage} right. */
    @Override
    public List<Subscription> definedSubscriptions(ConnectionPool pool, String topic) {
        return pool.use(lease -> {
            ClientSession session = CoreManagement.core(lease.session());
            List<Subscription> defined = new ArrayList<>();
            for (SimpleString name :
                    session.addressQuery(SimpleString.of(topic)).getQueueNames()) {
                QueueLookup.find(session, name.toString())
                        .filter(queue ->
                                queue.is(ArtemisQueue.Trait.MULTICAST) && !queue.is(ArtemisQueue.Trait.TEMPORARY))
                        .map(ArtemisDestinations::subscriptionOf)
                        .ifPresent(defined::add);
            }
            return defined;
        });
    }

    private static Subscription subscriptionOf(ArtemisQueue queue) {
        Pair<String, String> owner = ArtemisAddresses.clientAndName(queue.name());
        return new Subscription(
                new DurableSubscriptions.Id(requireNonNullElse(owner.getA(), ""), owner.getB()),
                queue.address(),
                queue.filter().isEmpty() ? null : queue.filter(),
                false,
                true);
    }

    static String queueOf(Subscription subscription) {
        DurableSubscriptions.Id id = subscription.id();
        return id.clientId().isEmpty()
                ? id.name()
                : ActiveMQDestination.createQueueNameForSubscription(true, id.clientId(), id.name())
                        .toString();
    }

    @Override
    public Scheduling scheduling() {
        return new ArtemisScheduling();
    }

    @Override
    public Destination canonical(Destination destination) {
        return ArtemisQueue.canonical(destination);
    }

    @Override
    public String asStored(String selector) {
        return SelectorTranslator.convertToActiveMQFilterString(selector);
    }

    @Override
    public boolean subscriptionsAreQueues() {
        return true;
    }
}
