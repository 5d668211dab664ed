package mqsh.cli.driver.jms.connection;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one broker. Each is lent to one borrower at a time, because flow control that blocks a producer
 * blocks its whole connection, including any acknowledgements.
 */
public final class ConnectionPool implements AutoCloseable {
    public interface Work<T> {
        T with(Lease lease) throws Exception;
    }

    private final Connector connector;
    private final PoolSettings settings;
    private final Duration connectTimeout;
    private final Semaphore permits;
    private final ArrayDeque<PooledConnection> idle = new ArrayDeque<>();
    private boolean filled;
    private boolean closed;

    public ConnectionPool(Connector connector, PoolSettings settings, Duration connectTimeout) {
        this.connector = connector;
        this.settings = settings;
        this.connectTimeout = connectTimeout;
        this.permits = new Semaphore(settings.size(), true);
    }

    /** Borrows a connection for one piece of work, which runs on that connection's thread. */
    public <T> T use(Work<T> work) {
        return useAs(null, work);
    }

    /** As {@link #use}, on a connection with this client id. */
    public <T> T useAs(@Nullable String clientId, Work<T> work) {
        try (Lease lease = borrow(clientId)) {
            return lease.call(() -> work.with(lease));
        }
    }

    /** As {@link #useAs}, for work whose result keeps the lease and closes it later. */
    public <T> T open(@Nullable String clientId, Work<T> work) {
        Lease lease = borrow(clientId);
        try {
            return lease.call(() -> work.with(lease));
        } catch (Failure failure) {
            lease.close();
            throw failure;
        }
    }

    private Lease borrow(@Nullable String clientId) {
        awaitPermit();
        try {
            fillIfEager();
            PooledConnection pooled = takeIdle(clientId == null);
            return new Lease(
                    this,
                    pooled == null ? new PooledConnection(connector, clientId, connectTimeout) : pooled,
                    connector);
        } catch (RuntimeException e) {
            permits.release();
            throw e;
        }
    }

    /**
     * A connection with a client id is closed at once, because no application can connect under that id while it is
     * open.
     */
    void giveBack(PooledConnection pooled) {
        if (!keep(pooled)) {
            pooled.close();
        }
        permits.release();
    }

    private synchronized boolean keep(PooledConnection pooled) {
        return !closed && pooled.failure() == null && !pooled.hasClientId() && idle.offerFirst(pooled);
    }

    private void awaitPermit() {
        try {
            if (!permits.tryAcquire(settings.maxWait().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new UnreachableException("no connection to " + connector.name() + " came free within "
                        + Durations.format(settings.maxWait()) + ": the pool's " + settings.size()
                        + " are in use. Stop a background job, or raise pool.size in the URL");
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }

    private synchronized void fillIfEager() {
        while (settings.eager() && !filled && idle.size() < settings.size()) {
            idle.add(new PooledConnection(connector, null, connectTimeout));
        }
        filled = true;
    }

    /** Returns null if a new connection must be opened, and then makes room for it in the pool. */
    private synchronized @Nullable PooledConnection takeIdle(boolean anyWillDo) {
        for (PooledConnection pooled : List.copyOf(idle)) {
            if (pooled.failure() != null) {
                idle.remove(pooled);
                pooled.close();
            } else if (anyWillDo) {
                idle.remove(pooled);
                return pooled;
            }
        }
        if (idle.size() > permits.availablePermits()) {
            idle.removeLast().close();
        }
        return null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeIdle();
    }

    public synchronized void closeIdle() {
        idle.forEach(PooledConnection::close);
        idle.clear();
    }
}
