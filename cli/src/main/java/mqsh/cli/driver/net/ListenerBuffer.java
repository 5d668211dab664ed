package mqsh.cli.driver.net;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import mqsh.cli.error.CancelledException;
import mqsh.cli.support.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * Passes messages from a client library's listener thread to the command's thread. When the buffer is full the listener
 * blocks, so nothing is dropped.
 */
public final class ListenerBuffer<T> {
    private final BlockingQueue<T> heard;
    private volatile boolean closed;

    public ListenerBuffer(int capacity) {
        this.heard = new ArrayBlockingQueue<>(capacity);
    }

    public void put(T item) {
        try {
            while (!closed && !heard.offer(item, Cancellation.SLICE.toNanos(), TimeUnit.NANOSECONDS)) {
                Thread.onSpinWait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Null if nothing came in time. */
    public @Nullable T poll(Duration wait) {
        try {
            return heard.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }

    public int size() {
        return heard.size();
    }

    /** Unblocks a listener that is waiting for room. */
    public void close() {
        closed = true;
    }
}
