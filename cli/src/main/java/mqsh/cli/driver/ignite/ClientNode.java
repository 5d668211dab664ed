package mqsh.cli.driver.ignite;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteClientDisconnectedException;
import org.apache.ignite.IgniteException;
import org.apache.ignite.IgniteState;
import org.apache.ignite.IgniteSystemProperties;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.failure.NoOpFailureHandler;
import org.apache.ignite.internal.IgniteEx;
import org.apache.ignite.internal.util.IgniteUtils;
import org.apache.ignite.plugin.segmentation.SegmentationPolicy;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;
import org.jspecify.annotations.Nullable;

/** mqsh's Ignite client node. It joins the cluster on first use, and again after it has been disconnected. */
final class ClientNode implements AutoCloseable {
    private static final int USUAL_PORT = 47500;
    private static final String PEER_CLASS_LOADING = "peerClassLoading";
    private static final String LOCAL_PORT = "localPort";
    /** The time that Ignite may take to start or stop, in addition to the time to find a server. */
    private static final Duration OVERHEAD = Duration.ofSeconds(30);

    private final Target target;
    private final AllowedClasses allowed;

    private final boolean peerClassLoading;

    /** 0 for the first free one from 47100. */
    private final int localPort;

    private final DroppedMessageLog log = new DroppedMessageLog();
    private @Nullable Ignite ignite;
    private @Nullable Path work;
    private Deadline staying = Deadline.after(Duration.ZERO);

    ClientNode(Target target, AllowedClasses allowed) {
        this.allowed = allowed;
        this.target = target;
        if (!target.tls().isEmpty()) {
            throw new UnsupportedException(
                    "mqsh joins no Ignite cluster over TLS, because Ignite would not check the host name. Leave out --ca-file, --cert-file and --key-file");
        }
        BrokerUrl url = target.url();
        url.host();
        String flag = url.query().getOrDefault(PEER_CLASS_LOADING, "false").toLowerCase(Locale.ROOT);
        if (!Set.of(PEER_CLASS_LOADING, LOCAL_PORT).containsAll(url.query().keySet())
                || !List.of("true", "false").contains(flag)
                || url.user() != null
                || target.vhost() != null) {
            throw new UsageException(
                    "an Ignite URL has no login and no virtual host, and two parameters: ignite://HOST:47500?"
                            + PEER_CLASS_LOADING + "=true&" + LOCAL_PORT + "=47100");
        }
        String port = url.query().get(LOCAL_PORT);
        this.localPort = port != null && port.matches("\\d{4,5}") ? Integer.parseInt(port) : 0;
        if (port != null && (localPort < 1024 || localPort > 65_535)) {
            throw new UsageException(LOCAL_PORT + " must be from 1024 to 65535, not '" + port + "'");
        }
        this.peerClassLoading = flag.equals("true");
    }

    String name() {
        return target.url().toString();
    }

    UserClasses classes() {
        return allowed.own();
    }

    DroppedMessageLog log() {
        return log;
    }

    void requirePeerClassLoading() {
        if (!peerClassLoading) {
            throw new UnsupportedException(
                    "--remote runs a listener on other nodes, which needs peer class loading. If the cluster has it, add ?"
                            + PEER_CLASS_LOADING + "=true to the URL. If not, leave out --remote");
        }
    }

    <T> T call(Function<Ignite, T> call) {
        try {
            return call.apply(joined());
        } catch (IgniteException | IllegalStateException e) {
            throw lost(e);
        }
    }

    Failure lost(RuntimeException cause) {
        return cause instanceof IgniteClientDisconnectedException
                ? new ConnectionLostException(name(), cause)
                : new CannotConnectException("a node of " + name(), Causes.reason(cause), cause);
    }

    static boolean isConnected(Ignite ignite) {
        return Ignition.state(ignite.name()) == IgniteState.STARTED
                && !((IgniteEx) ignite).context().clientDisconnected();
    }

    /** Delays leaving the cluster, because a node drops unprocessed messages when their sender leaves. */
    synchronized void stayFor(Duration time) {
        staying = Deadline.after(time);
    }

    private synchronized Ignite joined() {
        if (ignite != null && !isConnected(ignite)) {
            close();
        }
        if (ignite == null) {
            try {
                IgniteConfiguration configuration = configuration();
                ignite = BlockingCall.start(() -> allowed.start(configuration, log))
                        .get(target.connectTimeout().plus(OVERHEAD));
            } catch (Exception e) {
                close();
                throw whyNotJoined(e);
            }
        }
        return ignite;
    }

    private IgniteConfiguration configuration() throws IOException {
        Map.of(
                        IgniteSystemProperties.IGNITE_UPDATE_NOTIFIER, "false",
                        IgniteSystemProperties.IGNITE_QUIET, "false",
                        IgniteSystemProperties.IGNITE_NO_ASCII, "true",
                        IgniteSystemProperties.IGNITE_NO_SHUTDOWN_HOOK, "true",
                        IgniteSystemProperties.IGNITE_MBEANS_DISABLED, "true",
                        IgniteSystemProperties.IGNITE_PERFORMANCE_SUGGESTIONS_DISABLED, "true")
                .forEach(System::setProperty);
        List<String> addresses = target.url().hosts().stream()
                .map(host -> host.port() == 0 ? host.name() + ":" + USUAL_PORT : host.toString())
                .toList();
        TcpDiscoverySpi discovery = new TcpDiscoverySpi()
                .setIpFinder(new TcpDiscoveryVmIpFinder().setAddresses(addresses))
                .setJoinTimeout(Math.max(1, target.connectTimeout().toMillis()))
                .setReconnectDelay(200);
        discovery.setClientReconnectDisabled(true);
        IgniteConfiguration configuration = new IgniteConfiguration()
                .setIgniteInstanceName("mqsh-" + UUID.randomUUID().toString().substring(0, 8))
                .setClientMode(true)
                .setLocalHost(facingAddress())
                .setDiscoverySpi(discovery)
                .setCommunicationSpi(communication())
                .setPeerClassLoadingEnabled(peerClassLoading)
                .setIncludeProperties() // Or the node publishes its environment, passwords included, as attributes.
                .setGridLogger(log)
                .setSegmentationPolicy(SegmentationPolicy.STOP) // Or a node that has lost the cluster looks healthy.
                .setFailureHandler(new NoOpFailureHandler())
                .setConnectorConfiguration(null)
                .setClientConnectorConfiguration(null)
                .setMetricsLogFrequency(0);

        work = Files.createTempDirectory("mqsh-ignite");
        return configuration.setWorkDirectory(work.toString());
    }

    /** A port that the user has set is probably open in a firewall, so no other port is tried. */
    private TcpCommunicationSpi communication() {
        TcpCommunicationSpi sockets = new TcpCommunicationSpi().setMessageQueueLimit(1024);
        return localPort == 0 ? sockets : sockets.setLocalPort(localPort).setLocalPortRange(0);
    }

    /**
     * The local address that routes to the cluster. Other nodes connect to mqsh's, so it listens there, and on no other
     * interface. Finding it sends nothing.
     */
    private String facingAddress() throws IOException {
        InetSocketAddress first = target.url().hosts().stream()
                .map(host -> new InetSocketAddress(host.name(), USUAL_PORT))
                .filter(address -> !address.isUnresolved())
                .findFirst()
                .orElseThrow(() -> new UnknownHostException(target.url().host().name()));
        try (DatagramSocket route = new DatagramSocket()) {
            route.connect(first);
            return route.getLocalAddress().getHostAddress();
        }
    }

    private Failure whyNotJoined(Exception thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            String said = String.valueOf(cause.getMessage());
            if (cause instanceof Failure failure) {
                return failure;
            } else if (localPort != 0 && said.contains("Failed to bind to any port")) {
                return new UsageException(
                        "cannot listen on the " + LOCAL_PORT + " " + localPort + ", which is in use. Choose another");
            } else if (said.contains("peer class loading enabled flag")) {
                return new RefusedException("the cluster at " + name() + " has peer class loading "
                        + (peerClassLoading ? "off" : "on") + ", and takes no node that differs. Write ?"
                        + PEER_CLASS_LOADING + "=" + !peerClassLoading + " in the URL");
            } else if (said.contains("Join process timed out") || said.contains("Failed to connect to any address")) {
                return new CannotConnectException(
                        name(),
                        "no server node answered within "
                                + Durations.format(target.connectTimeout())
                                + ". Check that the port is the discovery port (usually 47500, not 10800), or raise --connect-timeout",
                        thrown);
            } else if (said.contains("different version numbers") || said.contains("incompatible version")) {
                return new RefusedException("the cluster at " + name()
                        + " runs another version of Ignite, and takes no node of mqsh's: " + said);
            } else if (said.contains("different from local") || said.contains("is not equal to remote")) {
                return new RefusedException("the cluster at " + name()
                        + " takes no node with Ignite's default settings, as mqsh's has: " + said);
            }
        }
        return new CannotConnectException(name(), thrown);
    }

    @Override
    public synchronized void close() {
        if (ignite != null) {
            new Cancellation().sleep(staying.remaining());
            BlockingCall.close(ignite, OVERHEAD);
            ignite = null;
        }
        if (work != null) {
            IgniteUtils.delete(work);
            work = null;
        }
    }
}
