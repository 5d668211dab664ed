package mqsh.cli.support;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import mqsh.cli.error.CancelledException;

/** Ctrl-C for one command. Any thread may cancel. The command waits in short slices, and checks between them. */
public final class Cancellation {
    /** The longest that a command should block without checking for cancellation. */
    public static final Duration SLICE = Duration.ofMillis(100);

    /** How long a command may take to wind down after a signal. */
    public static final Duration GRACE = Duration.ofSeconds(20);

    private final CountDownLatch cancelled = new CountDownLatch(1);

    public void cancel() {
        cancelled.countDown();
    }

    public boolean isCancelled() {
        return cancelled.getCount() == 0;
    }

    public void throwIfCancelled() {
        if (isCancelled()) {
            throw new CancelledException();
        }
    }

    /** Sleeps, and throws {@link CancelledException} at once when cancelled. */
    public void sleepOrThrow(Duration time) {
        if (!sleep(time)) {
            throw new CancelledException();
        }
    }

    /** Sleeps, and returns false at once when cancelled. */
    public boolean sleep(Duration time) {
        try {
            return !cancelled.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            cancel();
            return false;
        }
    }
}
