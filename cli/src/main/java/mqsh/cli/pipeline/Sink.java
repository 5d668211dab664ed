package mqsh.cli.pipeline;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import org.jspecify.annotations.Nullable;

/** Where messages end up. A sink reports each one as {@link #safe} once losing the original would lose nothing. */
public abstract class Sink {
    private final ArrayDeque<Delivery> safe = new ArrayDeque<>();
    private long done;

    /**
     * Called before each run.
     *
     * @param takes whether a message that is reported safe is then removed from a broker
     * @param whileWaiting to be run now and then during a long wait; it may throw
     */
    protected void begin(boolean takes, Runnable whileWaiting) {}

    /** Takes one message, which it may buffer. */
    protected abstract void accept(Delivery delivery);

    /** Returns when every accepted message is safe, or lies in a pipe whose reader has not started to read. */
    protected abstract void flush();

    /** Called after the last message. Returns when every accepted message is safe. */
    protected void finish() {
        flush();
    }

    /** Called now and then while no messages come. */
    protected void idle() {}

    /**
     * Whether the sink is quick enough to handle the prefetched messages after Ctrl-C, so that they need not be
     * requeued.
     */
    protected boolean isQuick() {
        return true;
    }

    /** Reports that the message may be acknowledged. Call it from {@link #accept} or {@link #flush}. */
    protected final void safe(Delivery delivery) {
        safe.add(delivery);
        done++;
    }

    /** How many messages are safe. */
    public final long done() {
        return done;
    }

    final @Nullable Delivery nextSafe() {
        return safe.poll();
    }

    /** A sink for messages that are only browsed. Each is safe once the action has seen it. */
    public static Sink of(Consumer<Delivery> action) {
        return new Sink() {
            @Override
            protected void accept(Delivery delivery) {
                action.accept(delivery);
                safe(delivery);
            }

            @Override
            protected void flush() {}
        };
    }
}
