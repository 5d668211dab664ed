package mqsh.cli.driver.jms;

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
 * The connections to one broker. Each is lent to one user at a time, because flow control that stalls a producer
 * stalls its whole connection, and with it any acknowledgements.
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

    ConnectionPool(Connector connector, PoolSettings settings, Duration connectTimeout) {
        this.connector = connector;
        this.settings = settings;
        this.connectTimeout = connectTimeout;
        this.permits = new Semaphore(settings.size(), true);
    }

    /** Borrows a connection for one piece of work, which runs on that connection's thread. */
    public <T> T use(Work<T> work) {
        return useAs(null, work);
    }

    /** The same under a client id. */
    public <T> T useAs(@Nullable String clientId, Work<T> work) {
        try (Lease lease = borrow(clientId)) {
            return lease.call(() -> work.with(lease));
        }
    }

    /** The same for work that makes something which keeps the lease, and closes it. */
    <T> T open(@Nullable String clientId, Work<T> work) {
        Lease lease = borrow(clientId);
        try {
            return lease.call(() -> work.with(lease));
        } catch (Failure failure) {
            lease.close();
            throw failure;
        }
    }

    Lease borrow(@Nullable String clientId) {
        awaitPermit();
        try {
            fillIfEager();
            PooledConnection slot = takeIdle(clientId == null);
            return new Lease(
                    this, slot == null ? new PooledConnection(connector, clientId, connectTimeout) : slot, connector);
        } catch (RuntimeException e) {
            permits.release();
            throw e;
        }
    }

    /** A client id is given up at once, since nobody else can connect under it meanwhile. */
    void giveBack(PooledConnection slot) {
        if (!keep(slot)) {
            slot.close();
        }
        permits.release();
    }

    private synchronized boolean keep(PooledConnection slot) {
        return !closed && slot.failure() == null && !slot.hasClientId() && idle.offerFirst(slot);
    }

    private void awaitPermit() {
        try {
            if (!permits.tryAcquire(settings.patience().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new UnreachableException("no connection to " + connector.name() + " came free within "
                        + Durations.format(settings.patience()) + ": the pool's " + settings.size()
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

    /** Null if a new one is to be opened, for which there is then room. */
    private synchronized @Nullable PooledConnection takeIdle(boolean anyWillDo) {
        for (PooledConnection slot : List.copyOf(idle)) {
            if (slot.failure() != null) {
                idle.remove(slot);
                slot.close();
            } else if (anyWillDo) {
                idle.remove(slot);
                return slot;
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

    synchronized void closeIdle() {
        idle.forEach(PooledConnection::close);
        idle.clear();
    }
}
