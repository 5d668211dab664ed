package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.url.BrokerUrl;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.BrokerId;
import org.apache.activemq.command.BrokerInfo;
import org.apache.activemq.command.BrokerSubscriptionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.transport.DefaultTransportListener;

/**
 * Asks for the definitions of the durable subscriptions. Jolokia hides the noLocal setting of an offline subscription,
 * but the broker sends it to a network bridge that asks to be synchronised. So this logs in as a one-way bridge, and
 * leaves without subscribing.
 */
final class SubscriptionQuery {
    private static final String NAME = "mqsh-subscription-query";

    private SubscriptionQuery() {}

    /** Empty if the broker does not answer. */
    static List<Destinations.Subscription> ask(Lease lease) throws Exception {
        List<Destinations.Subscription> found = new CopyOnWriteArrayList<>();
        BrokerUrl url = lease.connector().url();
        try (ActiveMQConnection bridge =
                (ActiveMQConnection) lease.connector().factory().createConnection(url.user(), url.password())) {
            bridge.addTransportListener(new DefaultTransportListener() {
                @Override
                public void onCommand(Object command) {
                    if (command instanceof BrokerSubscriptionInfo answer && answer.getSubscriptionInfos() != null) {
                        found.addAll(Stream.of(answer.getSubscriptionInfos())
                                .filter(ConsumerInfo::isDurable)
                                .map(SubscriptionQuery::defined)
                                .toList());
                    }
                }
            });
            bridge.getTransport().oneway(greeting());
            // The broker answers the bridge before it answers the login.
            bridge.start();
        } catch (JMSException | IOException admitsNoBridge) {
            return List.of();
        }
        return found;
    }

    private static BrokerInfo greeting() {
        BrokerInfo info = new BrokerInfo();
        info.setBrokerId(new BrokerId(NAME));
        info.setBrokerName(NAME);
        info.setNetworkConnection(true);
        info.setNetworkProperties(
                "name=" + NAME + "\nsyncDurableSubs=true\ndynamicallyIncludedDestinations=[topic://>]\n");
        return info;
    }

    private static Destinations.Subscription defined(ConsumerInfo info) {
        return new Destinations.Subscription(
                new DurableSubscriptions.Id(requireNonNullElse(info.getClientId(), ""), info.getSubscriptionName()),
                info.getDestination().getPhysicalName(),
                info.getSelector(),
                info.isNoLocal(),
                true);
    }
}
