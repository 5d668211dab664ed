package mqsh.cli.driver.jms;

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
import mqsh.cli.driver.ResponseTimeout;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/**
 * A connection on loan to one command. A client's calls may block without end, so they run in order on the connection's
 * own thread, and the command gives the connection up when they make no headway.
 */
public final class Lease implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public interface Step {
        void run() throws Exception;
    }

    private final ConnectionPool pool;
    private final PooledConnection slot;
    private final Connector connector;
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
    private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
    private final AtomicLong headway = new AtomicLong();
    private volatile Deadline silentUntil = Deadline.after(Duration.ZERO);
    private boolean returned;

    Lease(ConnectionPool pool, PooledConnection slot, Connector connector) {
        this.pool = pool;
        this.slot = slot;
        this.connector = connector;
    }

    public Connector connector() {
        return connector;
    }

    public <T extends Connection> T connection(Class<T> type) {
        return type.cast(slot.connection());
    }

    /** A session that acknowledges by itself. It outlasts the loan, so close what is opened on it. */
    public Session session() throws JMSException {
        return slot.keptSession(Session.AUTO_ACKNOWLEDGE);
    }

    /** The same for sending, in transactions. */
    Session sendingSession() throws JMSException {
        return slot.keptSession(Session.SESSION_TRANSACTED);
    }

    /** One that ends with the loan. */
    public Session newSession(int mode) throws JMSException {
        return own(slot.newSession(mode));
    }

    /** Closes it when the loan ends, before what was owned earlier. */
    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    /** The loan's one object of a type, which is made on first use. */
    public <T> T attached(Class<T> type, Function<Lease, T> maker) {
        return type.cast(attachments.computeIfAbsent(type, absent -> maker.apply(this)));
    }

    /** For what a vendor wants to remember as long as the connection lasts. */
    public Set<String> notes() {
        return slot.notes();
    }

    /** A consumer or browser whose connection has died looks like one of an empty queue, so ask this too. */
    public void requireConnected() {
        Exception failure = slot.failure();
        if (failure != null) {
            throw failure instanceof Failure worded ? worded : JmsErrors.lost(connector, failure);
        }
    }

    /** Runs a call after those that were posted, and turns its exception into a {@link Failure}. */
    public <T extends @Nullable Object> T call(Callable<T> call) {
        requireConnected();
        try {
            return slot.isOwnThread() ? call.call() : await(slot.submit(call));
        } catch (Exception e) {
            throw explain(e);
        } finally {
            madeHeadway();
        }
    }

    public void run(Step step) {
        call(() -> {
            step.run();
            return true;
        });
    }

    /** For a step that is silent for longer than an answer takes, such as reading a large body. */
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
                slot.fail(failure);
            }
        };
        if (slot.isOwnThread()) {
            guarded.run();
        } else {
            start(guarded);
        }
    }

    /** For work that reports its own outcome. */
    void start(Runnable work) {
        slot.execute(work);
    }

    /** A long call says so whenever the broker has answered. */
    public void madeHeadway() {
        headway.incrementAndGet();
    }

    /** Until when to wait for an answer that is not awaited through {@link #call}; then {@link #noAnswer}. */
    public Deadline answerDeadline() {
        return Deadline.after(ResponseTimeout.atMost(PATIENCE));
    }

    public Failure noAnswer() {
        Duration waited = ResponseTimeout.atMost(PATIENCE);
        Failure failure =
                new UnreachableException(connector.name() + " did not answer within " + Durations.format(waited));
        ResponseTimeout.expired(waited);
        slot.fail(failure);
        return failure;
    }

    private <T extends @Nullable Object> T await(Future<T> outcome) throws Exception {
        Deadline deadline = answerDeadline();
        for (long seen = headway.get(); !deadline.passed(); ) {
            boolean lost = slot.failure() != null;
            try {
                return outcome.get(Cancellation.SLICE.toNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            } catch (TimeoutException stillRunning) {
                if (lost) {
                    requireConnected();
                }
                if (seen != headway.get() || !silentUntil.passed()) {
                    seen = headway.get();
                    deadline = answerDeadline();
                }
            }
        }
        throw noAnswer();
    }

    /** A round trip, by the JMS API alone. */
    public void ping() {
        run(() -> {
            try (Session session = slot.newSession(Session.AUTO_ACKNOWLEDGE)) {
                session.createProducer(null);
            }
        });
    }

    Failure explain(Exception thrown) {
        if (thrown instanceof InterruptedException) {
            abandon(new CancelledException());
            return new CancelledException();
        }
        Failure failure = JmsErrors.explain(connector, thrown, slot.failure());
        if (failure instanceof UnreachableException && !(thrown instanceof Failure)) {
            slot.fail(failure);
        }
        return failure;
    }

    /** The connection will be closed and not used again. */
    void abandon(Failure why) {
        slot.fail(why);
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
            slot.fail(failure);
        }
        pool.giveBack(slot);
    }
}
