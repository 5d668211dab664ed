package mqsh.cli.driver.net;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long this thread's command waits for any one answer from a broker, once the user has given {@code --timeout}.
 * Connections outlive commands, so drivers ask here each time they wait, on the command's thread.
 */
public final class ResponseTimeout implements AutoCloseable {
    /** {@code --timeout 0} means not to wait for messages, and still needs a connection. */
    private static final Duration LEAST = Duration.ofSeconds(3);

    private static final Duration WINDING_DOWN = Duration.ofMillis(500);
    private static final ThreadLocal<@Nullable ResponseTimeout> CURRENT = new ThreadLocal<>();

    private final @Nullable ResponseTimeout outer = CURRENT.get();
    private Duration limit;

    private ResponseTimeout(Duration limit) {
        this.limit = limit;
    }

    /** In force until it is closed. */
    public static ResponseTimeout of(Duration timeout) {
        ResponseTimeout scope = new ResponseTimeout(timeout.compareTo(LEAST) < 0 ? LEAST : timeout);
        CURRENT.set(scope);
        return scope;
    }

    /** The driver's usual time for an answer, or the user's if that is shorter. */
    public static Duration atMost(Duration usual) {
        ResponseTimeout scope = CURRENT.get();
        return scope == null || usual.compareTo(scope.limit) < 0 ? usual : scope.limit;
    }

    /** Records that a wait used up the user's time-out, so that later waits, such as for closing, are short. */
    public static void expired(Duration waited) {
        ResponseTimeout scope = CURRENT.get();
        if (scope != null && waited.compareTo(scope.limit) >= 0) {
            scope.limit = WINDING_DOWN;
        }
    }

    @Override
    public void close() {
        CURRENT.set(outer);
    }
}
