package mqsh.cli.driver.jms;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import mqsh.cli.driver.Background;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolConnection;
import org.messaginghub.pooled.jms.JmsPoolSession;

/** A connection on loan to one thread. Its sessions, consumers and temporary queues end with the loan. */
public final class Lease implements AutoCloseable {
    private static final Duration RETURNING = Duration.ofSeconds(5);

    interface Step {
        void run() throws Exception;
    }

    private final ConnectionPool pool;
    private final Slot slot;
    private final JmsPoolConnection connection;
    private final Vendor vendor;
    private @Nullable Session plain;
    private boolean returned;

    Lease(ConnectionPool pool, Slot slot, JmsPoolConnection connection, Vendor vendor) {
        this.pool = pool;
        this.slot = slot;
        this.connection = connection;
        this.vendor = vendor;
    }

    /** A session that acknowledges by itself, the same for the whole loan. */
    public Session session() throws JMSException {
        if (plain == null) {
            plain = session(Session.AUTO_ACKNOWLEDGE);
        }
        return plain;
    }

    Session session(int mode) throws JMSException {
        return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    /** The vendor's own object behind the pool's. */
    public <T extends Connection> T connection(Class<T> type) throws JMSException {
        return type.cast(connection.getConnection());
    }

    /** The vendor's own object behind the pool's. */
    public static <T extends Session> T unwrap(Session session, Class<T> type) throws JMSException {
        return type.cast(((JmsPoolSession) session).getInternalSession());
    }

    /** A consumer or browser whose connection has died looks like one of an empty queue, so ask this too. */
    public void requireConnected() {
        Exception failure = slot.failure();
        if (failure != null) {
            throw JmsErrors.lost(vendor, failure);
        }
    }

    /** Runs a call to the client, and turns its exception into a {@link Failure}. */
    <T> T call(Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            throw explain(e);
        }
    }

    void run(Step step) {
        call(() -> {
            step.run();
            return true;
        });
    }

    Failure explain(Exception thrown) {
        Failure failure = JmsErrors.explain(vendor, thrown, slot.failure());
        if (failure.is(ExitCode.UNREACHABLE) && !(thrown instanceof Failure)) {
            slot.fail(thrown);
        }
        return failure;
    }

    /** For a connection that hangs: it will be closed and not used again. */
    void abandon() {
        slot.fail(new TimeoutException("no answer in time"));
    }

    @Override
    public void close() {
        if (returned) {
            return;
        }
        returned = true;
        try {
            if (slot.failure() == null) {
                Background.start(() -> {
                            connection.close();
                            return true;
                        })
                        .get(RETURNING);
            }
        } catch (Exception e) {
            slot.fail(e);
        }
        pool.giveBack(slot);
    }
}
