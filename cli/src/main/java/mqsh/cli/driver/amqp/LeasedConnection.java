package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;
import static mqsh.cli.driver.amqp.client.ClientConnection.ANSWER_TIMEOUT;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.Future;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.cli.driver.amqp.client.ClientConnection;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Timers;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** One connection, used by one thread at a time. It keeps its channels for declaring and publishing between commands. */
final class LeasedConnection {
    private static final Duration CLOSING = Duration.ofSeconds(2);

    /** After being idle for longer, the connection is tested before it is used. */
    private static final long TRUSTED_IDLE_MILLIS = 100;

    /** If the test takes longer than this, a new connection is opened instead. */
    private static final Duration PROOF_TIMEOUT = Duration.ofSeconds(1);

    interface Call<T> {
        T on(ClientChannel channel) throws IOException;
    }

    private final ClientConnection connection;
    private final String broker;
    private volatile boolean cut;
    private long idleSinceMillis;
    private @Nullable ClientChannel control;
    private @Nullable ConfirmChannel confirms;

    LeasedConnection(ClientConnection connection, String broker) {
        this.connection = connection;
        this.broker = broker;
    }

    /** See {@link ClientConnection#writes}. */
    long writes() {
        return connection.writes();
    }

    String serverProperty(String name) {
        return requireNonNullElse(connection.serverProperties().text(name), "");
    }

    ServerIdentity identity() {
        return new ServerIdentity(
                serverProperty("product"),
                serverProperty("version"),
                serverProperty("platform").equals("mqsh"));
    }

    /** Why the broker has stopped reading from this connection, if it has. */
    @Nullable
    String blockedBy() {
        return connection.blockedBy();
    }

    boolean wasCut() {
        return cut;
    }

    boolean isUsable() {
        return !cut && connection.ending() == null && connection.blockedBy() == null;
    }

    /** Marks the connection idle. It uses the wall clock, which keeps running while the machine sleeps. */
    void markIdle() {
        idleSinceMillis = System.currentTimeMillis();
    }

    /**
     * Whether the idle connection still works. One that a firewall or a restarted machine has dropped looks open, and a
     * message sent on it would be in doubt.
     */
    boolean stillWorks() {
        if (isUsable() && Math.abs(System.currentTimeMillis() - idleSinceMillis) > TRUSTED_IDLE_MILLIS) {
            try {
                control = control != null && control.isOpen()
                        ? control.ping(PROOF_TIMEOUT)
                        : connection.openChannel(PROOF_TIMEOUT);
            } catch (IOException gone) {
                cut();
            }
        }
        return isUsable();
    }

    ClientChannel newChannel() {
        if (!connection.hasFreeChannel()) {
            throw new RefusedException(broker + " allows no more channels on a connection. Raise its channel_max");
        }
        return answered(() -> connection.openChannel(ANSWER_TIMEOUT));
    }

    /** Runs a declaration on a channel that is replaced whenever an error has closed it. */
    <T> T call(Call<T> call) {
        if (control == null || !control.isOpen()) {
            control = newChannel();
        }
        return call(control, call);
    }

    <T> T call(ClientChannel channel, Call<T> call) {
        return answered(() -> call.on(channel));
    }

    private interface Question<T> {
        T ask() throws IOException;
    }

    /**
     * Waits for an answer. A shorter {@code --timeout} is enforced by closing the socket, which also ends a stuck
     * write.
     */
    private <T> T answered(Question<T> question) {
        Duration timeout = ResponseTimeout.atMost(ANSWER_TIMEOUT);
        Deadline deadline = Deadline.after(timeout);
        Future<?> cutting = timeout.equals(ANSWER_TIMEOUT) ? null : Timers.after(timeout, this::cut);
        try {
            return question.ask();
        } catch (IOException e) {
            throw deadline.passed() ? unanswered(timeout) : failure(e);
        } catch (InvalidValueException e) {
            throw new UsageException("a name or a key is too long: AMQP allows 255 bytes", e);
        } finally {
            if (cutting != null) {
                cutting.cancel(false);
            }
        }
    }

    Failure unanswered(Duration waited) {
        ResponseTimeout.expired(waited);
        cut();
        return AmqpErrors.translate(new SocketTimeoutException(), broker);
    }

    ConfirmChannel confirms() {
        if (confirms == null || !confirms.isReusable()) {
            confirms = ConfirmChannel.open(this);
        }
        return confirms;
    }

    /** Translates an error. Unless the broker explained it, the connection's state is unknown, so it is closed. */
    Failure failure(IOException thrown) {
        IOException cause = thrown instanceof ClosedByBroker ? thrown : requireNonNullElse(connection.ending(), thrown);
        if (!(cause instanceof ClosedByBroker)) {
            cut();
        }
        return AmqpErrors.translate(cause, broker);
    }

    void cut() {
        cut = true;
        connection.cut();
    }

    void close() {
        if (isUsable()) {
            connection.close(ResponseTimeout.atMost(CLOSING));
        }
        connection.cut();
    }
}
