package mqsh.cli.driver.stomp;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one server. All sending and all topic subscriptions share one session, since an application may
 * send its answer to that session alone. A queue is read on its own connection, because any refusal closes a
 * connection, and that would cost each held message a delivery attempt.
 */
final class StompConnections {
    private final Supplier<StompClientConnection> dial;
    private final AtomicReference<@Nullable StompClientConnection> spare = new AtomicReference<>();
    private @Nullable StompClientConnection session;

    StompConnections(Supplier<StompClientConnection> dial) {
        this.dial = dial;
    }

    synchronized StompClientConnection session() {
        if (session == null || !session.isOpen()) {
            session = take();
            session.share();
        }
        return session;
    }

    /** A connection for the caller alone, who must close it. */
    StompClientConnection take() {
        StompClientConnection connection = spare.getAndSet(null);
        return connection != null && connection.isOpen() ? connection : dial.get();
    }

    /**
     * Runs a query on a spare connection, so that a refusal affects nothing else. The query must leave no subscription
     * behind.
     */
    <T> T ask(Function<StompClientConnection, T> question) {
        StompClientConnection connection = take();
        try {
            T answer = question.apply(connection);
            if (!spare.compareAndSet(null, connection)) {
                connection.disconnect();
            }
            return answer;
        } catch (Failure failure) {
            connection.drop();
            throw failure;
        }
    }

    synchronized void close() {
        for (StompClientConnection connection : new StompClientConnection[] {session, spare.getAndSet(null)}) {
            if (connection != null) {
                connection.disconnect();
            }
        }
        session = null;
    }
}
