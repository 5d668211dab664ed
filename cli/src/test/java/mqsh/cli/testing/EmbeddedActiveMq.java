package mqsh.cli.testing;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.TransportConnector;
import org.apache.activemq.command.ConnectionInfo;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.jolokia.server.core.http.AgentServlet;

/**
 * ActiveMQ Classic in this JVM, on free loopback ports: OpenWire, STOMP, and Jetty with Jolokia at its usual path. It
 * takes the login {@link #USER}:{@link #PASSWORD} or none, refuses any other, and keeps nothing on disk.
 */
public final class EmbeddedActiveMq implements AutoCloseable {
    public static final String USER = "admin";
    public static final String PASSWORD = "s3cret";

    private static final AtomicInteger STARTED = new AtomicInteger();
    private static EmbeddedActiveMq shared;

    /** Adds to a server before it starts. */
    public interface Extension {
        default void broker(BrokerService broker) throws Exception {}

        /** The context is at the root path and has sessions. */
        default void servlets(ServletContextHandler context, String brokerUrl) {}
    }

    private final BrokerService broker = new BrokerService();
    private final Server web = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    private final int openWirePort;
    private final int stompPort;

    /** One for all the tests of this JVM, which ends with it. Do not close it. */
    public static synchronized EmbeddedActiveMq shared() {
        if (shared == null) {
            shared = start(new Extension() {});
        }
        return shared;
    }

    public static EmbeddedActiveMq start(Extension extension) {
        try {
            return new EmbeddedActiveMq(extension);
        } catch (Exception e) {
            throw new IllegalStateException("ActiveMQ did not start", e);
        }
    }

    private EmbeddedActiveMq(Extension extension) throws Exception {
        broker.setBrokerName("test" + STARTED.incrementAndGet());
        broker.setPlugins(new BrokerPlugin[] {Logins::new});
        broker.setPersistent(false);
        broker.setUseShutdownHook(false);
        broker.setDataDirectory("target/activemq-data");
        broker.getManagementContext().setCreateConnector(false);
        TransportConnector openWire = broker.addConnector("tcp://127.0.0.1:0");
        TransportConnector stomp = broker.addConnector("stomp://127.0.0.1:0");
        extension.broker(broker);
        broker.start();
        openWirePort = openWire.getServer().getSocketAddress().getPort();
        stompPort = stomp.getServer().getSocketAddress().getPort();

        ServletContextHandler context = new ServletContextHandler("/", ServletContextHandler.SESSIONS);
        ServletHolder jolokia = context.addServlet(AgentServlet.class, "/api/jolokia/*");
        jolokia.setInitParameter("discoveryEnabled", "false");
        jolokia.setInitParameter("logHandlerClass", "org.jolokia.server.core.service.impl.QuietLogHandler");
        jolokia.setInitOrder(1);
        extension.servlets(context, openWireUrl());
        web.setHandler(context);
        web.start();
    }

    private static final class Logins extends BrokerFilter {
        Logins(Broker next) {
            super(next);
        }

        @Override
        public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
            String user = info.getUserName();
            if (user != null && !(user.equals(USER) && PASSWORD.equals(info.getPassword()))) {
                throw new SecurityException("User name [" + user + "] or password is invalid.");
            }
            super.addConnection(context, info);
        }
    }

    public BrokerService broker() {
        return broker;
    }

    /** For ActiveMQ's own client. */
    public String openWireUrl() {
        return "tcp://127.0.0.1:" + openWirePort;
    }

    public int openWirePort() {
        return openWirePort;
    }

    public int stompPort() {
        return stompPort;
    }

    public int httpPort() {
        return web.getURI().getPort();
    }

    /** For {@code --url}. */
    public String url() {
        return "activemq://" + USER + ":" + PASSWORD + "@127.0.0.1:" + openWirePort;
    }

    /** For {@code --api}. */
    public String api() {
        return "http://127.0.0.1:" + httpPort() + "/api/jolokia";
    }

    @Override
    public void close() {
        try {
            web.stop();
            broker.stop();
            broker.waitUntilStopped();
        } catch (Exception e) {
            throw new IllegalStateException("ActiveMQ did not stop", e);
        }
    }
}
