package mqsh.cli.driver.jms.artemis;

import jakarta.jms.ConnectionFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tls;
import mqsh.cli.driver.jms.Redial;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Failure;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Where an Artemis broker is, and how its client connects there. */
final class ArtemisEndpoint {
    private static final int USUAL_PORT = 61616;

    private final Target target;
    private final Environment environment;
    private final boolean secure;

    ArtemisEndpoint(Target target, Environment environment) {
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

    BrokerUrl url() {
        return target.url();
    }

    ConnectionFactory factory(boolean prefetching) {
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

    Optional<Exception> redial() {
        BrokerUrl.Host host = url().host();
        return Redial.failure(
                host.name(),
                host.portOr(USUAL_PORT),
                secure ? Tls.context(target.tls(), environment) : null,
                target.connectTimeout());
    }
}
