package mqsh.cli.driver.net;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import mqsh.cli.error.CancelledException;
import mqsh.cli.support.Daemons;

/** A call into a vendor's client that may block without end. It runs on a daemon thread, so that its caller can give up. */
public final class BlockingCall<T> {
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(task -> Daemons.unstarted("mqsh-background", task));

    private static final AtomicInteger UNFINISHED = new AtomicInteger();

    private final Future<T> outcome;

    private BlockingCall(Future<T> outcome) {
        this.outcome = outcome;
    }

    public static <T> BlockingCall<T> start(Callable<T> call) {
        UNFINISHED.incrementAndGet();
        return new BlockingCall<>(THREADS.submit(() -> {
            try {
                return call.call();
            } finally {
                UNFINISHED.decrementAndGet();
            }
        }));
    }

    /** Whether any call is still running. Between commands, that means a call that timed out and cannot be stopped. */
    public static boolean anyUnfinished() {
        return UNFINISHED.get() > 0;
    }

    /** Closes a resource, ignores any error, and waits no longer than {@code timeout}. */
    public static void close(AutoCloseable resource, Duration timeout) {
        start(() -> {
                    resource.close();
                    return true;
                })
                .endsWithin(timeout);
    }

    public boolean endsWithin(Duration time) {
        try {
            outcome.get(time.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException e) {
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }

    /** The call's result or its exception; a {@link TimeoutException} if it is still running after so long. */
    public T get(Duration time) throws Exception {
        try {
            return outcome.get(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
