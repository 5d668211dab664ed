package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.AMQConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import mqsh.cli.driver.ResponseTimeout;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Timers;
import org.jspecify.annotations.Nullable;

/** One connection, used by one thread at a time. It keeps its channels for declaring and publishing between commands. */
final class Link {
    private static final Duration CLOSING = Duration.ofSeconds(2);

    interface Call<T> {
        T on(Channel channel) throws IOException, TimeoutException;
    }

    private final AMQConnection connection;
    private final ContentFrames frames;
    private final String broker;
    private volatile @Nullable String blockedBy;
    private @Nullable Channel control;
    private @Nullable Confirms confirms;

    Link(AMQConnection connection, ContentFrames frames, String broker) {
        this.connection = connection;
        this.frames = frames;
        this.broker = broker;
        connection.addBlockedListener(reason -> blockedBy = reason, () -> blockedBy = null);
    }

    ContentFrames frames() {
        return frames;
    }

    int frameMax() {
        return connection.getFrameMax();
    }

    String serverProperty(String name) {
        return String.valueOf(connection.getServerProperties().getOrDefault(name, ""));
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
        return blockedBy;
    }

    boolean isUsable() {
        return connection.isOpen() && blockedBy == null;
    }

    Channel newChannel() {
        return answered(connection::createChannel);
    }

    /** Runs a declaration on a channel that is replaced whenever an error has closed it. */
    <T> T call(Call<T> call) {
        if (control == null || !control.isOpen()) {
            control = newChannel();
        }
        return call(control, call);
    }

    <T> T call(Channel channel, Call<T> call) {
        return answered(() -> call.on(channel));
    }

    private interface Question<T> {
        T ask() throws IOException, TimeoutException;
    }

    /** The client's own time limit is fixed for a connection, so a command's shorter one cuts the connection. */
    private <T> T answered(Question<T> question) {
        Duration patience = ResponseTimeout.atMost(Dialer.RPC_TIMEOUT);
        Deadline deadline = Deadline.after(patience);
        Future<?> cutting = patience.equals(Dialer.RPC_TIMEOUT) ? null : Timers.after(patience, this::cut);
        try {
            return question.ask();
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            throw deadline.passed() ? unanswered(patience) : failure(e);
        } catch (IllegalArgumentException e) {
            throw new Failure(ExitCode.USAGE, "a name or a key is too long: AMQP allows 255 bytes", e);
        } finally {
            if (cutting != null) {
                cutting.cancel(false);
            }
        }
    }

    Failure unanswered(Duration waited) {
        ResponseTimeout.expired(waited);
        cut();
        return AmqpErrors.translate(new TimeoutException(), broker);
    }

    Confirms confirms() {
        if (confirms == null || !confirms.isReusable()) {
            confirms = Confirms.open(this);
        }
        return confirms;
    }

    /** After an error that the broker did not explain, nothing more can be trusted on this connection. */
    Failure failure(Throwable thrown) {
        ShutdownSignalException closed = connection.getCloseReason();
        Throwable cause = AmqpErrors.closedByBroker(thrown) == null && closed != null ? closed : thrown;
        if (AmqpErrors.closedByBroker(cause) == null) {
            cut();
        }
        return AmqpErrors.translate(cause, broker);
    }

    void cut() {
        blockedBy = requireNonNullElse(blockedBy, "");
        frames.cut();
    }

    void close() {
        if (isUsable()) {
            connection.abort((int) ResponseTimeout.atMost(CLOSING).toMillis());
        }
        frames.cut();
    }
}
