package mqsh.cli.fault;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.UUID;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** As shipped: ten deliveries, and then the dead-letter queue. */
public class ArtemisFaultsIT extends JmsFaults {
    protected EmbeddedArtemis broker;

    @Override
    protected Connection start() throws Exception {
        broker = EmbeddedArtemis.start("");
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(
                        "small.#",
                        new AddressSettings()
                                .setMaxSizeBytes(4_000)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL));
        return new ActiveMQConnectionFactory("tcp://127.0.0.1:" + broker.port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Override
    protected void stop() {
        broker.close();
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home).on(broker.url().replace(":" + broker.port(), ":" + port));
    }

    @Override
    protected int port() {
        return broker.port();
    }

    @Override
    protected String refusingDestination() throws JMSException {
        return filled("small." + UUID.randomUUID(), List.of());
    }

    @Override
    protected int deliveryLimit() {
        return 9;
    }

    @Override
    protected long depth(String queue) {
        return broker.server().locateQueue(queue).getMessageCount();
    }

    @Override
    protected long consumers(String queue) {
        return broker.server().locateQueue(queue).getConsumerCount();
    }
}
