package mqsh.cli.driver.jms.connection;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/**
 * A connection that one command has borrowed. A JMS client's calls can block for ever, so they run in order on the
 * connection's own thread, and the command abandons the connection when they make no progress.
 */
public final class Lease implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    public interface Step {
        void run() throws Exception;
    }

    private final ConnectionPool pool;
    private final PooledConnection pooled;
    private final Connector connector;
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
    private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
    private final AtomicLong progress = new AtomicLong();
    private volatile Deadline silentUntil = Deadline.after(Duration.ZERO);
    private boolean returned;

    Lease(ConnectionPool pool, PooledConnection pooled, Connector connector) {
        this.pool = pool;
        this.pooled = pooled;
        this.connector = connector;
    }

    public Connector connector() {
        return connector;
    }

    public <T extends Connection> T connection(Class<T> type) {
        return type.cast(pooled.connection());
    }

    /** The connection's auto-acknowledge session. It outlasts the lease, so close whatever you open on it. */
    public Session session() throws JMSException {
        return pooled.keptSession(Session.AUTO_ACKNOWLEDGE);
    }

    /** The connection's transacted session for sending. It too outlasts the lease. */
    public Session sendingSession() throws JMSException {
        return pooled.keptSession(Session.SESSION_TRANSACTED);
    }

    /** A new session, which is closed with the lease. */
    public Session newSession(int mode) throws JMSException {
        return own(pooled.newSession(mode));
    }

    /** Closes the resource when the lease ends. Resources are closed in reverse order. */
    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    /** The lease's only object of this type, which is created on first use. */
    public <T> T attached(Class<T> type, Function<Lease, T> maker) {
        return type.cast(attachments.computeIfAbsent(type, absent -> maker.apply(this)));
    }

    /** Facts that a vendor's code remembers for as long as the connection lasts. */
    public Set<String> connectionFlags() {
        return pooled.connectionFlags();
    }

    /**
     * Fails if the connection is lost. Call it after silence, because a dead consumer or browser looks like an empty
     * queue.
     */
    public void requireConnected() {
        Exception failure = pooled.failure();
        if (failure != null) {
            throw failure instanceof Failure worded ? worded : JmsErrors.lost(connector, failure);
        }
    }

    /** Runs a call after those that were posted, and turns its exception into a {@link Failure}. */
    public <T extends @Nullable Object> T call(Callable<T> call) {
        requireConnected();
        try {
            return pooled.isOwnThread() ? call.call() : await(pooled.submit(call));
        } catch (Exception e) {
            throw explain(e);
        } finally {
            madeProgress();
        }
    }

    public void run(Step step) {
        call(() -> {
            step.run();
            return true;
        });
    }

    /** Runs a step that may show no progress for {@code extra} longer than usual, such as reading a large body. */
    public void runLong(Duration extra, Step step) {
        silentUntil = Deadline.after(extra);
        try {
            run(step);
        } finally {
            silentUntil = Deadline.after(Duration.ZERO);
        }
    }

    /** Runs a step without waiting for it. If it fails, the connection counts as lost. */
    public void post(Step step) {
        Runnable guarded = () -> {
            try {
                run(step);
            } catch (Failure failure) {
                pooled.fail(failure);
            }
        };
        if (pooled.isOwnThread()) {
            guarded.run();
        } else {
            start(guarded);
        }
    }

    /** Starts work that reports its own outcome, and does not wait for it. */
    public void start(Runnable work) {
        pooled.execute(work);
    }

    /** Restarts the time limit of the running call. A long call does this whenever the broker has answered. */
    public void madeProgress() {
        progress.incrementAndGet();
    }

    /**
     * The time limit for an answer that is awaited outside {@link #call}. When it has passed, throw {@link #noAnswer}.
     */
    public Deadline answerDeadline() {
        return Deadline.after(ResponseTimeout.atMost(TIMEOUT));
    }

    public Failure noAnswer() {
        Duration waited = ResponseTimeout.atMost(TIMEOUT);
        Failure failure =
                new UnreachableException(connector.name() + " did not answer within " + Durations.format(waited));
        ResponseTimeout.expired(waited);
        pooled.fail(failure);
        return failure;
    }

    private <T extends @Nullable Object> T await(Future<T> outcome) throws Exception {
        Deadline deadline = answerDeadline();
        for (long seen = progress.get(); !deadline.passed(); ) {
            boolean lost = pooled.failure() != null;
            try {
                return outcome.get(Cancellation.SLICE.toNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            } catch (TimeoutException stillRunning) {
                if (lost) {
                    requireConnected();
                }
                if (seen != progress.get() || !silentUntil.passed()) {
                    seen = progress.get();
                    deadline = answerDeadline();
                }
            }
        }
        throw noAnswer();
    }

    /** Makes a round trip to the broker, using only the JMS API. */
    public void ping() {
        run(() -> {
            try (Session session = pooled.newSession(Session.AUTO_ACKNOWLEDGE)) {
                session.createProducer(null);
            }
        });
    }

    public Failure explain(Exception thrown) {
        if (thrown instanceof InterruptedException) {
            abandon(new CancelledException());
            return new CancelledException();
        }
        Failure failure = JmsErrors.explain(connector, thrown, pooled.failure());
        if (failure instanceof UnreachableException && !(thrown instanceof Failure)) {
            pooled.fail(failure);
        }
        return failure;
    }

    /** The connection will be closed and not used again. */
    public void abandon(Failure why) {
        pooled.fail(why);
    }

    @Override
    public void close() {
        if (returned) {
            return;
        }
        returned = true;
        try {
            run(() -> {
                for (AutoCloseable resource : owned) {
                    resource.close();
                }
            });
        } catch (Failure failure) {
            pooled.fail(failure);
        }
        pool.giveBack(pooled);
    }
}
