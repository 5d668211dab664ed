package mqsh.cli.fault;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import org.apache.activemq.artemis.core.security.Role;

/** Qpid JMS on Artemis, where putting a message back uses one of its deliveries. */
class JndiFaultsIT extends ArtemisWithoutDeadLettersFaultsIT {
    private static final String QUEUES = "queues.properties";

    @Override
    protected Connection start() throws Exception {
        ClientJars.install(home, ClientJars.QPID);
        return super.start();
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on("jms:" + QUEUES
                        + "?java.naming.factory.initial=org.apache.qpid.jms.jndi.JmsInitialContextFactory&user=admin&password=s3cret&connectionfactory.ConnectionFactory="
                        + BrokerUrl.encode(
                                "amqp://127.0.0.1:" + port + "?transport.useEpoll=false&transport.useKQueue=false"));
    }

    @Override
    protected String filled(String queue, List<String> bodies) throws JMSException {
        ClientJars.nameQueue(home.resolve(QUEUES), queue);
        return super.filled(queue, bodies);
    }

    /** A full address would only withhold an AMQP sender's credit, until the time-out. */
    @Override
    protected String refusingDestination() throws JMSException {
        String queue = filled("closed." + UUID.randomUUID(), List.of());
        broker.server()
                .getSecurityRepository()
                .addMatch(
                        queue,
                        Set.of(new Role(
                                "admins", false, true, true, true, true, true, true, true, true, true, true, true)));
        return queue;
    }

    @Override
    protected List<String> moveOptions() {
        return List.of("--to-url", broker.url());
    }

    @Override
    protected boolean filters() {
        return false;
    }

    @Override
    protected boolean knowsDeadLetters() {
        return false;
    }
}
