package mqsh.cli.fault;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.UUID;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.DestinationStatistics;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.command.ActiveMQQueue;

/** As shipped, no queue has a policy. Only those that are to fill up get one here. */
public class ActiveMqFaultsIT extends JmsFaults {
    protected EmbeddedActiveMq broker;

    @Override
    protected Connection start() throws JMSException {
        broker = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) {
                PolicyEntry small = new PolicyEntry();
                small.setMemoryLimit(8_000);
                small.setSendFailIfNoSpace(true);
                PolicyMap policies = new PolicyMap();
                policies.put(new ActiveMQQueue("small.>"), small);
                service.setDestinationPolicy(policies);
            }
        });
        return new ActiveMQConnectionFactory(broker.openWireUrl()).createConnection();
    }

    @Override
    protected void stop() {
        broker.close();
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home).on(broker.url().replace(":" + broker.openWirePort(), ":" + port), broker.api());
    }

    @Override
    protected int port() {
        return broker.openWirePort();
    }

    @Override
    protected String refusingDestination() throws JMSException {
        return filled("small." + UUID.randomUUID(), List.of());
    }

    @Override
    protected int deliveryLimit() {
        return 6;
    }

    @Override
    protected long depth(String queue) throws Exception {
        return counts(queue).getMessages().getCount();
    }

    @Override
    protected long consumers(String queue) throws Exception {
        return counts(queue).getConsumers().getCount();
    }

    private DestinationStatistics counts(String queue) throws Exception {
        return broker.broker().getDestination(new ActiveMQQueue(queue)).getDestinationStatistics();
    }
}
