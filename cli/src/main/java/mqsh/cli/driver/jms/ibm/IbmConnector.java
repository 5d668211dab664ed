package mqsh.cli.driver.jms.ibm;

import jakarta.jms.ConnectionFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLSocketFactory;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.connection.UserJars;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnknownParameterException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;

/** A queue manager: {@code ibmmq://USER:PASSWORD@HOST:1414/QMGR?channel=NAME&cipher=SUITE}. */
final class IbmConnector implements Connector {
    private static final String FACTORY = "com.ibm.mq.jakarta.jms.MQConnectionFactory";
    private static final List<String> PARAMETERS = List.of("channel", "cipher", "peer");
    private static final int USUAL_PORT = 1414;
    private static final int CLIENT_TRANSPORT = 1;

    private final Target target;
    private final Environment environment;
    private final String channel;
    private final ClassLoader loader;
    private final Class<?> factoryClass;

    IbmConnector(Target target, Environment environment) {
        this.target = target;
        this.environment = environment;
        Map<String, String> query = target.url().query();
        target.url().host();
        for (String name : query.keySet()) {
            if (!PARAMETERS.contains(name)) {
                throw new UnknownParameterException(name, PARAMETERS);
            }
        }
        this.channel = query.getOrDefault("channel", "");
        if (channel.isEmpty()) {
            throw new UsageException("the URL names no channel. Write ibmmq://HOST:1414/QMGR?channel=DEV.APP.SVRCONN");
        }
        if (!query.containsKey("cipher")
                && (query.containsKey("peer") || !target.tls().isEmpty())) {
            throw new UsageException(
                    "IBM MQ uses TLS only with a cipher suite. Add the channel's to the URL, such as cipher=*TLS12ORHIGHER");
        }
        this.loader = UserJars.of(target, environment);
        this.factoryClass = UserJars.find(loader, FACTORY)
                .orElseThrow(() -> new UsageException(
                        "IBM's client is missing, and its licence does not let mqsh include it. Get com.ibm.mq.jakarta.client (not allclient) and org.json:json from Maven Central, "
                                + "or from java/lib of an MQ installation. Name them or their folder with --jar, or put them in "
                                + UserJars.usualFolder(environment)));
    }

    @Override
    public BrokerUrl url() {
        return target.url();
    }

    @Override
    public ClassLoader loader() {
        return loader;
    }

    @Override
    public ConnectionFactory factory() throws ReflectiveOperationException {
        // Otherwise the client writes mqjms.log.0 and an FFDC folder into the working directory.
        System.setProperty("com.ibm.msg.client.commonservices.log.status", "OFF");
        System.setProperty("com.ibm.msg.client.commonservices.ffst.suppress", "-1");
        Object factory = factoryClass.getConstructor().newInstance();
        set(factory, "TransportType", int.class, CLIENT_TRANSPORT);
        set(
                factory,
                "ConnectionNameList",
                String.class,
                url().hosts().stream()
                        .map(host -> host.name().replaceAll("[\\[\\]]", "") + "(" + host.portOr(USUAL_PORT) + ")")
                        .collect(Collectors.joining(",")));
        set(factory, "Channel", String.class, channel);
        set(factory, "QueueManager", String.class, BrokerUrl.decode(url().path().replaceFirst("^/", "")));
        set(factory, "AppName", String.class, "mqsh");
        String cipher = url().query().get("cipher");
        if (cipher != null) {
            SSLSocketFactory sockets = Tls.context(target.tls(), environment).getSocketFactory();
            String peer = url().query().get("peer");
            set(factory, "SSLCipherSuite", String.class, cipher);
            set(
                    factory,
                    "SSLSocketFactory",
                    Object.class,
                    peer == null ? new HostCheckingSockets(sockets, url().hosts()) : sockets);
            if (peer != null) {
                set(factory, "SSLPeerName", String.class, peer);
            }
        }
        return (ConnectionFactory) factory;
    }

    private void set(Object factory, String property, Class<?> type, Object value) throws ReflectiveOperationException {
        try {
            factoryClass.getMethod("set" + property, type).invoke(factory, value);
        } catch (InvocationTargetException e) {
            throw new UsageException(
                    "IBM's client does not take '" + value + "' as " + property + ": " + Causes.reason(e), e);
        }
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        return IbmReasonCodes.of(cause).map(reason -> IbmReasonCodes.failure(name(), reason, cause));
    }
}
