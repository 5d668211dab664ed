package mqsh.cli.local;

import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.util.Properties;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;

/**
 * Creates the builders of the command's embedded brokers. It first sets what Netty would otherwise search for, since a
 * failed search opens every jar. These settings affect the whole process, so the engine, a library, does not make them.
 */
public final class BrokerBuilders {
    static {
        InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
        Properties system = System.getProperties();
        system.putIfAbsent("io.netty.jfr.enabled", "false");
        // Part of a channel's id, for which Netty would go through the network interfaces.
        system.putIfAbsent("io.netty.machineId", "02:00:00:00:00:01");
        if ("Linux".equals(System.getProperty("os.name"))) {
            system.putIfAbsent("java.nio.channels.spi.SelectorProvider", "sun.nio.ch.EPollSelectorProvider");
        }
    }

    private BrokerBuilders() {}

    public static BrokerBuilder create() {
        return EmbeddedBroker.builder().bodyReader(new PageBodyReader(null));
    }
}
