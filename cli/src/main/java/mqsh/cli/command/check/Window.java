package mqsh.cli.command.check;

import java.time.Duration;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/** A source that ends after a time which begins to run only once it is known. */
final class Window implements Source {
    /** A backlog that is still flowing at the deadline is read for this much longer. */
    private static final Duration OVERTIME = Duration.ofSeconds(2);

    private final Source source;
    private final Supplier<@Nullable Duration> length;
    private @Nullable Deadline deadline;
    private boolean closing;
    private boolean draining;

    /** @param length gives null for as long as the time has not begun */
    Window(Source source, Supplier<@Nullable Duration> length) {
        this.source = source;
        this.length = length;
    }

    /** It closes on a silence that began after the deadline, so even a window of no length sees what was waiting. */
    @Override
    public @Nullable Delivery next(Duration wait) {
        if (closing) {
            return draining ? source.next(wait) : null;
        }
        if (deadline == null) {
            Duration known = length.get();
            deadline = known == null ? null : Deadline.after(known);
        }
        long lateNanos = deadline == null ? -1 : System.nanoTime() - deadline.atNanos();
        Delivery delivery = source.next(wait);
        boolean silent = delivery == null && wait.compareTo(Cancellation.SLICE) >= 0;
        if (lateNanos >= (silent ? 0 : OVERTIME.toNanos())) {
            stop();
        }
        return delivery;
    }

    @Override
    public boolean stop() {
        if (!closing) {
            closing = true;
            draining = source.stop();
        }
        return draining;
    }

    @Override
    public boolean exhausted() {
        return (closing && !draining) || source.exhausted();
    }

    @Override
    public void acknowledge(Delivery delivery) {
        source.acknowledge(delivery);
    }

    @Override
    public void skip(Delivery delivery) {
        source.skip(delivery);
    }

    @Override
    public void flush() {
        source.flush();
    }

    @Override
    public void close() {
        source.close();
    }
}
