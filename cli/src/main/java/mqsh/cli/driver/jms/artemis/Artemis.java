package mqsh.cli.driver.jms.artemis;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tls;
import mqsh.cli.driver.Unreachable;
import mqsh.cli.driver.jms.Backlog;
import mqsh.cli.driver.jms.BrowsedBacklog;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.Dialect;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Redial;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.jms.ActiveMQJMSConstants;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/** ActiveMQ Artemis. */
final class Artemis implements Vendor {
    private static final int USUAL_PORT = 61616;

    private final Target target;
    private final Environment environment;
    private final boolean secure;
    private final Dialect dialect = new ArtemisDialect();

    Artemis(Target target, Environment environment) {
        this.target = target;
        this.environment = environment;
        this.secure = target.url().scheme().endsWith("ssl");
        target.url().host();
        if (target.url().hosts().size() > 1) {
            throw Failure.usage("each Artemis node holds its own messages, so its URL names one host");
        }
        for (String name : target.url().query().keySet()) {
            throw Failure.usage("unknown URL parameter '" + name
                    + "'. Artemis takes pool.size, pool.fill and pool.wait; for TLS write artemis+ssl://");
        }
        if (!secure && !target.tls().isEmpty()) {
            throw Failure.usage("TLS files are given, but " + target.url() + " is not encrypted. Use artemis+ssl://");
        }
    }

    static ClientSession core(Session session) throws JMSException {
        return Lease.unwrap(session, ActiveMQSession.class).getCoreSession();
    }

    @Override
    public BrokerUrl url() {
        return target.url();
    }

    @Override
    public ConnectionFactory factory(boolean prefetching) {
        Map<String, Object> connector = new HashMap<>(Map.of(
                TransportConstants.HOST_PROP_NAME,
                url().host().name(),
                TransportConstants.PORT_PROP_NAME,
                url().host().portOr(USUAL_PORT),
                TransportConstants.USE_EPOLL_PROP_NAME,
                false,
                TransportConstants.USE_KQUEUE_PROP_NAME,
                false,
                TransportConstants.SSL_ENABLED_PROP_NAME,
                secure,
                TransportConstants.VERIFY_HOST_PROP_NAME,
                true));
        if (secure) {
            connector.put(GivenSslContext.PARAMETER, Tls.context(target.tls(), environment));
        }
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(
                false, new TransportConfiguration(NettyConnectorFactory.class.getName(), connector));
        factory.setUseTopologyForLoadBalancing(false);
        if (!prefetching) {
            factory.setConsumerWindowSize(0);
        }
        return factory;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public List<Object> capabilities(ConnectionPool pool) {
        return List.of(new ArtemisQueues(this, pool), new ArtemisAddresses(this, pool), new ArtemisDeaths());
    }

    @Override
    public Outlet queueToSend(Lease lease, String queue, PublishRequest request) throws Exception {
        return new QueueFacts(this, lease, queue, request.create()).outlet(request);
    }

    @Override
    public Queue queueToRead(Lease lease, ReadRequest request) throws Exception {
        return new QueueFacts(
                        this, lease, request.from().name(), request.options().has(DriverOption.CREATE))
                .toRead(request);
    }

    @Override
    public Backlog backlog(Lease lease, Queue queue, ReadRequest request, @Nullable String selector) {
        return new ArtemisBacklog(new Management(this, lease), new BrowsedBacklog(lease, queue, selector), request);
    }

    @Override
    public String asStored(String selector) {
        return SelectorTranslator.convertToActiveMQFilterString(selector);
    }

    @Override
    public boolean listsNoLocal() {
        return true;
    }

    @Override
    public OptionalInt individualAcknowledgement() {
        return OptionalInt.of(ActiveMQJMSConstants.INDIVIDUAL_ACKNOWLEDGE);
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        if (!(cause instanceof ActiveMQException core)) {
            return Optional.empty();
        }
        return switch (core.getType()) {
            case NOT_CONNECTED -> Optional.of(Unreachable.because(name(), redial().orElse(core)));
            case CONNECTION_TIMEDOUT, DISCONNECTED, UNBLOCKED, OBJECT_CLOSED, TRANSACTION_OUTCOME_UNKNOWN ->
                Optional.of(Unreachable.because(name(), core));
            case QUEUE_DOES_NOT_EXIST ->
                Optional.of(new Failure(ExitCode.NOT_FOUND, name() + " refused: " + core.getMessage(), core));
            case DUPLICATE_ID_REJECTED ->
                Optional.of(new Failure(
                        ExitCode.REFUSED,
                        name() + " has seen a message with the same " + ArtemisDeaths.DUPLICATE_ID
                                + " header before. To send it all the same, remove that header, as dead-letters retry does",
                        core));
            default -> Optional.empty();
        };
    }

    @Override
    public boolean isRollback(Throwable cause) {
        return cause instanceof ActiveMQDuplicateIdException;
    }

    @Override
    public Optional<Exception> redial() {
        BrokerUrl.Host host = url().host();
        return Redial.failure(
                host.name(),
                host.portOr(USUAL_PORT),
                secure ? Tls.context(target.tls(), environment) : null,
                target.connectTimeout());
    }
}
