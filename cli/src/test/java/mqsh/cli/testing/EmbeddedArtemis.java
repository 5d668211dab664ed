package mqsh.cli.testing;

import java.io.File;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;

/** Artemis in this JVM, on a free loopback port, with a login, a dead-letter queue, and nothing on disk. */
public final class EmbeddedArtemis implements AutoCloseable {
    public static final String USER = "admin";
    public static final String PASSWORD = "s3cret";
    public static final String DEAD_LETTERS = "DLQ";

    private static EmbeddedArtemis shared;

    private final ActiveMQServer server;

    /** One for all the tests of this JVM, which ends with it. Do not close it. */
    public static synchronized EmbeddedArtemis shared() {
        if (shared == null) {
            shared = start("");
        }
        return shared;
    }

    /** With more of the acceptor's URL, each option preceded by a semicolon. */
    public static EmbeddedArtemis start(String acceptorOptions) {
        return start(acceptorOptions, configuration -> {});
    }

    public static EmbeddedArtemis start(String acceptorOptions, Consumer<Configuration> changes) {
        try {
            return new EmbeddedArtemis(acceptorOptions, changes);
        } catch (Exception e) {
            throw new IllegalStateException("Artemis did not start", e);
        }
    }

    private EmbeddedArtemis(String acceptorOptions, Consumer<Configuration> changes) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration("core", "tcp://127.0.0.1:0?useEpoll=false" + acceptorOptions)
                .addQueueConfiguration(QueueConfiguration.of(DEAD_LETTERS).setRoutingType(RoutingType.ANYCAST))
                .addAddressSetting(
                        "#",
                        new AddressSettings()
                                .setDeadLetterAddress(SimpleString.of(DEAD_LETTERS))
                                .setExpiryAddress(SimpleString.of(DEAD_LETTERS)))
                .putSecurityRoles(
                        "#",
                        Set.of(new Role(
                                "admins", true, true, true, true, true, true, true, true, true, true, true, true)));
        configuration.setBrokerInstance(new File("target/artemis-data"));
        changes.accept(configuration);
        SecurityConfiguration logins = new SecurityConfiguration();
        logins.addUser(USER, PASSWORD);
        logins.addRole(USER, "admins");
        server = ActiveMQServers.newActiveMQServer(
                configuration,
                null,
                new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), logins),
                configuration.isPersistenceEnabled());
        server.start();
    }

    public ActiveMQServer server() {
        return server;
    }

    public int port() {
        return server.getRemotingService().getAcceptor("core").getActualPort();
    }

    /** For {@code --url}. */
    public String url() {
        return "artemis://" + USER + ":" + PASSWORD + "@127.0.0.1:" + port();
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException("Artemis did not stop", e);
        }
    }
}
