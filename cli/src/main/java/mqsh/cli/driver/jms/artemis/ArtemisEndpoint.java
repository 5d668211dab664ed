package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.ConnectionFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.connection.ConnectProbe;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BooleanParameters;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.UnusedTlsException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Where an Artemis broker is, and how its client connects there. */
final class ArtemisEndpoint {
    private static final int USUAL_PORT = 61616;

    private final Target target;
    private final ArtemisTls tls;
    private final boolean secure;
    private final HostOrder order = new HostOrder();

    ArtemisEndpoint(Target given, Environment environment) {
        BrokerUrl url = given.url();
        this.target = given.at(url.withLogin(url.user(), ArtemisTls.unmasked(url.password())), null);
        this.secure = url.scheme().endsWith("ssl");
        url.host();
        Map<String, String> query = new LinkedHashMap<>(url.query());
        if (!BooleanParameters.isOn("ha", requireNonNullElse(query.remove("ha"), "false"))
                && url.hosts().size() > 1) {
            throw new UsageException(
                    "each Artemis node holds its own messages, so its URL names one host. For a primary and its backup, add ?ha=true");
        }
        this.tls = new ArtemisTls(query, given.tls(), environment);
        for (String name : query.keySet()) {
            throw new UsageException(
                    "unknown URL parameter '" + name + "', which mqsh cannot honour on Artemis. Leave it out");
        }
        if (!secure && tls.isAskedFor()) {
            throw new UnusedTlsException(url, "artemis+ssl:// or sslEnabled=true");
        }
    }

    BrokerUrl url() {
        return target.url();
    }

    /**
     * Connects to the first host that answers. Given the whole list, the client would spread its connections over all
     * hosts.
     */
    ConnectionFactory factory() {
        BrokerUrl.Host host =
                url().hosts().size() == 1 && !secure ? url().host() : order.first(url().hosts(), this::answering);
        Map<String, Object> connector = new HashMap<>(Map.of(
                TransportConstants.HOST_PROP_NAME,
                host.name(),
                TransportConstants.PORT_PROP_NAME,
                host.portOr(USUAL_PORT),
                TransportConstants.USE_EPOLL_PROP_NAME,
                false,
                TransportConstants.USE_KQUEUE_PROP_NAME,
                false));
        if (secure) {
            connector.putAll(tls.connectorParameters());
        }
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(
                false, new TransportConfiguration(NettyConnectorFactory.class.getName(), connector));
        factory.setUseTopologyForLoadBalancing(false);

        return factory;
    }

    /** Probes the host first, because the client does not notice a rejected certificate and would wait. */
    private BrokerUrl.Host answering(BrokerUrl.Host host) {
        probe(host).ifPresent(cause -> {
            throw new CannotConnectException(url().toString(), cause);
        });
        return host;
    }

    Optional<Exception> probe() {
        return url().hosts().size() == 1 ? probe(url().host()) : Optional.empty();
    }

    private Optional<Exception> probe(BrokerUrl.Host host) {
        return ConnectProbe.failure(
                host.name(),
                host.portOr(USUAL_PORT),
                secure ? tls.context() : null,
                target.connectTimeout().dividedBy(url().hosts().size()));
    }
}
