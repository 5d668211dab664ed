package mqsh.cli.driver.jms.connection;

import static java.util.Objects.requireNonNull;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.SecondLogin;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Daemons;
import org.jspecify.annotations.Nullable;

/** One open connection, with the thread that calls it and the sessions that are kept between leases. */
final class PooledConnection {
    private static final Duration CLOSING = Duration.ofSeconds(2);

    private final Connector connector;
    private final @Nullable String clientId;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final Map<Integer, Session> sessions = new ConcurrentHashMap<>();
    private final Set<String> connectionFlags = ConcurrentHashMap.newKeySet();
    private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);
    private volatile @Nullable Thread thread;
    private volatile @Nullable Connection connection;

    PooledConnection(Connector connector, @Nullable String clientId, Duration connectTimeout) {
        this.connector = connector;
        this.clientId = clientId;
        try {
            BlockingCall.start(this::open).get(ResponseTimeout.atMost(connectTimeout));
        } catch (Exception e) {
            fail(e);
            close();
            throw JmsErrors.connecting(connector, e);
        }
    }

    private Connection open() throws Exception {
        Thread.currentThread().setContextClassLoader(connector.loader());
        Connection first = create();
        try {
            return logIn(first);
        } catch (JMSException e) {
            if (!SecondLogin.mayExplain(e)) {
                throw e;
            }
            BlockingCall.close(first, Duration.ZERO);
            Connection second = create();
            SecondLogin.pause();
            return logIn(second);
        }
    }

    private Connection create() throws Exception {
        ConnectionFactory factory = connector.factory();
        BrokerUrl url = connector.url();
        Connection created =
                url.user() == null ? factory.createConnection() : factory.createConnection(url.user(), url.password());
        connection = created;
        return created;
    }

    /** ActiveMQ's client sends the login only now. */
    private Connection logIn(Connection created) throws JMSException {
        if (failure() != null) {
            created.close();
            return created;
        }
        if (clientId != null) {
            created.setClientID(clientId);
        }
        created.start();
        created.setExceptionListener(this::fail);
        return created;
    }

    private Thread newThread(Runnable work) {
        Thread made = Daemons.unstarted("mqsh-jms", work);
        made.setContextClassLoader(connector.loader());
        thread = made;
        return made;
    }

    Connection connection() {
        return requireNonNull(connection);
    }

    boolean hasClientId() {
        return clientId != null;
    }

    <T> Future<T> submit(Callable<T> call) {
        return executor.submit(call);
    }

    void execute(Runnable work) {
        executor.execute(work);
    }

    boolean isOwnThread() {
        return Thread.currentThread().equals(thread);
    }

    Session keptSession(int mode) throws JMSException {
        Session session = sessions.get(mode);
        if (session == null) {
            session = newSession(mode);
            sessions.put(mode, session);
        }
        return session;
    }

    Session newSession(int mode) throws JMSException {
        return connection().createSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    Set<String> connectionFlags() {
        return connectionFlags;
    }

    /** What made the connection unfit for further use, if anything has. */
    @Nullable
    Exception failure() {
        return failure.get();
    }

    void fail(Exception cause) {
        failure.compareAndSet(null, cause);
    }

    void close() {
        executor.shutdown();
        Connection open = connection;
        if (open != null) {
            BlockingCall.close(open, failure() == null ? ResponseTimeout.atMost(CLOSING) : Duration.ZERO);
        }
    }
}
