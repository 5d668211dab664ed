package mqsh.cli.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.ignite.Ignite;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.DataRegionConfiguration;
import org.apache.ignite.configuration.DataStorageConfiguration;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.failure.NoOpFailureHandler;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/** Two Ignite server nodes in this JVM, on loopback, with peer class loading. They find each other without multicast. */
public final class IgniteCluster {
    private static IgniteCluster shared;

    private final TcpDiscoveryVmIpFinder addresses = new TcpDiscoveryVmIpFinder(true);
    private final List<Ignite> servers = new ArrayList<>();

    /** One for all the tests of this JVM, which ends with it. */
    public static synchronized IgniteCluster shared() {
        if (shared == null) {
            System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
            System.setProperty("IGNITE_QUIET", "false");
            System.setProperty("IGNITE_NO_ASCII", "true");
            System.setProperty("IGNITE_NO_SHUTDOWN_HOOK", "true");
            // Each node would set its list of classes as the filter of the whole JVM, and mqsh's list is shorter.
            System.setProperty("IGNITE_ENABLE_OBJECT_INPUT_FILTER_AUTOCONFIGURATION", "false");
            shared = new IgniteCluster();
            shared.servers.add(shared.startServer("worker0"));
            shared.servers.add(shared.startServer("worker1"));
        }
        return shared;
    }

    /** Its attribute {@code role} is its name. */
    public Ignite startServer(String name) {
        return Ignition.start(configuration(name, addresses));
    }

    /** Of a server that belongs to no cluster but its own. */
    public static IgniteConfiguration alone(String name) {
        return configuration(name, new TcpDiscoveryVmIpFinder(true));
    }

    private static IgniteConfiguration configuration(String name, TcpDiscoveryVmIpFinder addresses) {
        return new IgniteConfiguration()
                .setIgniteInstanceName(name)
                .setUserAttributes(Map.of("role", name))
                .setLocalHost("127.0.0.1")
                .setDiscoverySpi(new TcpDiscoverySpi().setIpFinder(addresses))
                .setCommunicationSpi(new TcpCommunicationSpi())
                .setPeerClassLoadingEnabled(true)
                .setDataStorageConfiguration(new DataStorageConfiguration()
                        .setDefaultDataRegionConfiguration(new DataRegionConfiguration().setMaxSize(32 << 20)))
                .setGridLogger(new NullLogger())
                .setFailureHandler(new NoOpFailureHandler())
                .setConnectorConfiguration(null)
                .setClientConnectorConfiguration(null)
                .setWorkDirectory(Path.of("target/ignite-work").toAbsolutePath().toString());
    }

    public Ignite server(int number) {
        return servers.get(number);
    }

    /** For {@code --url}. */
    public String url() {
        return url(server(0));
    }

    public static String url(Ignite server) {
        return "ignite://127.0.0.1:"
                + ((TcpDiscoverySpi) server.configuration().getDiscoverySpi()).getLocalPort()
                + "?peerClassLoading=true";
    }
}
