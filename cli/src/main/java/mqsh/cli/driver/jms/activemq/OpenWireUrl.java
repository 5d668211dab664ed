package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.jms.connection.ConnectProbe;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.driver.url.FailoverUrl;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnusedTlsException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Words;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.RedeliveryPolicy;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.transport.Transport;
import org.apache.activemq.util.IdGenerator;

/** Translates mqsh's URL into the URL and the settings of ActiveMQ's client. */
final class OpenWireUrl {
    private static final Pattern OF_A_CONNECTION = Pattern.compile(
            "(wireFormat|socket)\\..+|connectionTimeout|so(Write)?Timeout|keepAlive|tcpNoDelay|useInactivityMonitor|verifyHostName");

    static {
        // To make its ids unique, the client would otherwise hold a port on every interface for 100 ms.
        System.setProperty(
                IdGenerator.PROPERTY_IDGENERATOR_LOCALPORT,
                String.valueOf(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE)));
    }

    private final Target target;
    private final Environment environment;
    private final BrokerUrl url;
    private final List<String> members;
    private final String uri;

    OpenWireUrl(Target target, Environment environment) {
        this.target = target;
        this.environment = environment;
        BrokerUrl given = target.url();
        Map<String, String> query = new LinkedHashMap<>(given.query());
        String user = query.remove("jms.userName");
        String password = query.remove("jms.password");
        this.url = given.user() == null ? given.withLogin(user, password) : given;
        this.members = members(given);
        // People paste this parameter from the broker's own configuration, and the client would reject it.
        query.remove("maximumConnections");
        requireVerification(query);
        boolean failover = given.scheme().equals("failover") || members.size() > 1;
        if (failover) {
            for (String name : List.copyOf(query.keySet())) {
                if (OF_A_CONNECTION.matcher(name).matches()) {
                    query.put("nested." + name, requireNonNull(query.remove(name)));
                }
            }
            // Try each host once. A silent reconnection would repeat sends and acknowledgements.
            query.putAll(Map.of("startupMaxReconnectAttempts", "1", "maxReconnectAttempts", "0"));
            // Neither the broker nor a preferred host that comes back may move the client to another host.
            List.of("updateURIsSupported", "reconnectSupported", "priorityBackup")
                    .forEach(option -> query.put(option, "false"));
        }
        this.uri = (failover ? "failover:(" + String.join(",", members) + ")" : members.get(0)) + queryOf(query);
        if (!isSecure()
                && !target.tls().isEmpty()
                && (target.api() == null || !target.api().scheme().equals("https"))) {
            throw new UnusedTlsException(url, "activemq+ssl:// or ssl://");
        }
    }

    private static List<String> members(BrokerUrl url) {
        if (!url.scheme().equals("failover")) {
            return addresses(url);
        }
        List<String> members = new ArrayList<>();
        for (BrokerUrl member : FailoverUrl.members(url)) {
            requireVerification(member.query());
            addresses(member).forEach(address -> members.add(address + queryOf(member.query())));
        }
        return members;
    }

    private static String queryOf(Map<String, String> query) {
        return query.isEmpty() ? "" : "?" + WebClients.form(query);
    }

    private static void requireVerification(Map<String, String> query) {
        query.forEach((name, value) -> {
            // The client takes all but "true" for false.
            if (name.endsWith("verifyHostName") && !value.equalsIgnoreCase("true")) {
                throw Tls.alwaysVerifies(name + "=" + value);
            }
        });
    }

    private static List<String> addresses(BrokerUrl url) {
        url.host();
        boolean secure = url.scheme().endsWith("ssl");
        return url.hosts().stream()
                .map(host -> (secure ? "ssl://" : "tcp://") + host.name() + ":" + host.portOr(secure ? 61617 : 61616))
                .toList();
    }

    BrokerUrl url() {
        return url;
    }

    /**
     * Probes only a TLS host. A failed handshake may hit either of the client's threads, and the other one then reports
     * only a closed socket.
     */
    Optional<Exception> probe() {
        return members.stream()
                .filter(member -> member.contains("ssl://"))
                .findFirst()
                .map(member -> BrokerUrl.parse(member).host())
                .flatMap(host -> ConnectProbe.failure(
                        host.name(), host.port(), Tls.context(target.tls(), environment), target.connectTimeout()));
    }

    static Failure notTaken(Throwable cause) {
        return new UsageException(
                "ActiveMQ's client does not take the URL: " + Words.withoutPasswords(Causes.reason(cause)));
    }

    private boolean isSecure() {
        return members.stream().anyMatch(member -> member.contains("ssl://"));
    }

    ConnectionFactory factory() {
        SslContext tls = new SslContext();
        if (isSecure()) {
            tls.setSSLContext(Tls.context(target.tls(), environment));
        }
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory() {
            @Override
            protected Transport createTransport() throws JMSException {
                SslContext.setCurrentSslContext(tls);
                try {
                    return super.createTransport();
                } finally {
                    SslContext.setCurrentSslContext(null);
                }
            }
        };
        try {
            factory.setBrokerURL(uri);
        } catch (IllegalArgumentException e) {
            throw notTaken(e);
        }

        // Otherwise the client itself sends a message that has often been redelivered to the dead-letter queue.
        factory.getRedeliveryPolicy().setMaximumRedeliveries(RedeliveryPolicy.NO_MAXIMUM_REDELIVERIES);
        // Otherwise even a browser has the broker remove what has expired by this machine's clock.
        factory.setConsumerExpiryCheckEnabled(false);
        factory.setCheckForDuplicates(false);
        factory.setOptimizeAcknowledge(false);
        factory.setWatchTopicAdvisories(false);
        factory.setCopyMessageOnSend(false);

        return factory;
    }
}
