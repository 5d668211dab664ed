package mqsh.cli.driver.jms;

import jakarta.jms.Connection;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.driver.Background;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolConnection;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/**
 * One connection, which pooled-jms keeps open together with its sessions and producers. A pooled factory with more
 * would hand them out in turn, in use or not.
 */
final class Slot {
    private static final Duration CLOSING = Duration.ofSeconds(2);

    private final JmsPoolConnectionFactory pooled = new JmsPoolConnectionFactory();
    private final Vendor vendor;
    private final ConnectionPool.Profile profile;
    private final AtomicReference<Exception> failure = new AtomicReference<>();

    Slot(Vendor vendor, ConnectionPool.Profile profile) {
        this.vendor = vendor;
        this.profile = profile;
        pooled.setMaxConnections(1);
        pooled.setConnectionIdleTimeout(0);
        // It would close the connection on any reported error, before the commit that explains the error has returned.
        pooled.setFaultTolerantConnections(false);
    }

    ConnectionPool.Profile profile() {
        return profile;
    }

    /** What made the connection unfit for further use, if anything has. */
    @Nullable
    Exception failure() {
        return failure.get();
    }

    void fail(Exception cause) {
        failure.compareAndSet(null, cause);
    }

    /** Closing the result leaves the connection open. */
    JmsPoolConnection connect(Duration timeout) {
        try {
            return Background.start(this::open).get(timeout);
        } catch (Exception e) {
            Background.close(pooled::stop, Duration.ZERO);
            throw JmsErrors.connecting(vendor, e);
        }
    }

    private JmsPoolConnection open() throws Exception {
        Thread.currentThread().setContextClassLoader(vendor.loader());
        boolean first = pooled.getConnectionFactory() == null;
        if (first) {
            pooled.setConnectionFactory(vendor.factory(profile.prefetching()));
        }
        Connection connection =
                pooled.createConnection(vendor.url().user(), vendor.url().password());
        if (first && profile.clientId() != null) {
            connection.setClientID(profile.clientId());
        }
        connection.setExceptionListener(this::fail);
        connection.start();
        return (JmsPoolConnection) connection;
    }

    void close() {
        Background.close(pooled::stop, failure() == null ? CLOSING : Duration.ZERO);
    }
}
