package mqsh.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns the broker and all its sockets. A batch is whatever one pass over the sockets brought in; it ends
 * with one write to the journal and then one write to each connection that has something to send.
 */
public final class BrokerLoop {
    /** A fault that repeats, such as a damaged file that is due for compaction, must not keep the thread spinning. */
    private static final long FAULT_PAUSE_MILLIS = 1000;

    private static final long STALL_CHECK_MILLIS = 1000;
    private static final long ALL_WINDOWS_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final int MIN_WINDOW_BYTES = 8 << 10;
    private static final int MAX_WINDOW_BYTES = 512 << 10;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("mqsh-broker", true), NioIoHandler.newFactory());
    private final EventLoop thread = group.next();
    private final Consumer<String> notices;
    private final BufferBudget input;
    private final BufferBudget output;

    private List<Runnable> flushes = new ArrayList<>();
    private @Nullable BrokerNode broker;
    private @Nullable Future<?> wakeUp;
    private long wakeUpAtNanos;
    private @Nullable LargeBodySenders senders;
    private int windowBytes = MAX_WINDOW_BYTES;
    private boolean batchOpen;
    private boolean memoryFreed;

    public BrokerLoop(Consumer<String> notices) {
        this.notices = notices;
        long heap = Runtime.getRuntime().maxMemory();
        this.input = new BufferBudget("unfinished input", heap / 5, notices);
        // Unsent bytes are outside the heap, where Java allows as much again.
        this.output = new BufferBudget("output that it has not read", heap / 2, notices);
    }

    public BufferBudget input() {
        return input;
    }

    public BufferBudget output() {
        return output;
    }

    public EventLoopGroup group() {
        return group;
    }

    /** How much one socket reads at once, and has waiting to be sent. The more sockets there are, the less. */
    public int windowBytes() {
        return windowBytes;
    }

    public void socketsChanged(int open) {
        windowBytes =
                (int) Math.max(MIN_WINDOW_BYTES, Math.min(MAX_WINDOW_BYTES, ALL_WINDOWS_BYTES / Math.max(1, open)));
    }

    LargeBodySenders senders() {
        return Objects.requireNonNull(senders);
    }

    /** Makes this loop's thread the owner of the broker. */
    public void adopt(BrokerNode adopted) {
        onThread(() -> {
            senders = new LargeBodySenders(
                    adopted.bodiesInFlight(),
                    () -> {
                        memoryFreed = true;
                        endBatchSoon();
                    },
                    notices);
            broker = adopted;
            return adopted;
        });
    }

    /** Call it only on the loop's thread, and call {@link #endBatchSoon()} after changing anything. */
    public BrokerNode broker() {
        return Objects.requireNonNull(broker, "the broker is not running");
    }

    /** From any thread: runs the work as a batch of its own, and returns its result or throws what it threw. */
    public <T extends @Nullable Object> T call(Function<BrokerNode, T> work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        T result = onThread(() -> {
            long mark = broker().scheduler().longWork().mark();
            try {
                return work.apply(broker());
            } finally {
                BrokerNode running = broker;
                if (running != null) {
                    running.scheduler()
                            .longWork()
                            .afterAllSince(mark, () -> running.faults().whenClockArrives(() -> done.complete(true)));
                }
                endBatch();
            }
        });
        if (!thread.inEventLoop()) {
            done.join();
        }
        return result;
    }

    /** From any thread: ends a batch, because the disk or the clock has moved. */
    public void wake() {
        try {
            thread.execute(this::endBatchSoon);
        } catch (RejectedExecutionException stopped) {
            // The broker has stopped, so no client waits for this sync.
        }
    }

    /** Call this after working on the broker. The batch ends when this pass over the sockets does. */
    public void endBatchSoon() {
        if (!batchOpen) {
            batchOpen = true;
            wakeIn(0);
        }
    }

    /** Runs once when the batch ends, after the journal is written. */
    public void flushLater(Runnable flush) {
        flushes.add(flush);
        endBatchSoon();
    }

    /** Tells the operator of something that the protocol cannot tell the client. */
    public void notice(String words) {
        notices.accept(words);
    }

    /** Reports a fault of the broker's own, or of its disk, and returns what to tell the client. */
    public BrokerException report(Throwable fault) {
        notices.accept("internal error: " + fault);
        return ReplyCode.INTERNAL_ERROR.because(String.valueOf(fault.getMessage()));
    }

    /** Stops the broker, sends its clients their close frames and ends the thread. */
    public void stop(boolean suspend) {
        try {
            onThread(() -> {
                BrokerNode stopping = broker;
                if (stopping != null) {
                    try {
                        stopping.stop(suspend);
                    } finally {
                        broker = null;
                        flush();
                    }
                }
                return true;
            });
        } finally {
            group.shutdownGracefully(0, 1000, MILLISECONDS).awaitUninterruptibly();
        }
    }

    public boolean isRunning() {
        return broker != null;
    }

    private void endBatch() {
        BrokerNode running = broker;
        if (running == null) {
            return;
        }
        batchOpen = true;
        memoryFreed = false;
        long pauseMillis = 0;
        try {
            running.endBatch();
        } catch (RuntimeException | VirtualMachineError e) {
            pauseMillis = FAULT_PAUSE_MILLIS;
            running.disconnect(client -> true, report(e).replyText());
        } finally {
            flush();
            boolean bodiesWait = running.alarm().awaitsSockets();
            senders().closeStalled(bodiesWait);
            batchOpen = false;
            long idleMillis = Math.min(running.idleMillis(), bodiesWait ? STALL_CHECK_MILLIS : Long.MAX_VALUE);
            wakeIn(flushes.isEmpty() && !memoryFreed ? Math.max(pauseMillis, idleMillis) : 0);
        }
    }

    private void flush() {
        List<Runnable> due = flushes;
        flushes = new ArrayList<>();
        for (Runnable flush : due) {
            try {
                flush.run();
            } catch (RuntimeException | VirtualMachineError e) {
                report(e);
            }
        }
    }

    /** Even work that is due now is scheduled, not executed, so that the sockets are read in between. */
    private void wakeIn(long millis) {
        if (millis == Long.MAX_VALUE) {
            return;
        }
        long atNanos = System.nanoTime() + MILLISECONDS.toNanos(Math.min(millis, Integer.MAX_VALUE));
        if (wakeUp != null && wakeUpAtNanos - atNanos <= 0) {
            return;
        }
        if (wakeUp != null) {
            wakeUp.cancel(false);
        }
        wakeUpAtNanos = atNanos;
        wakeUp = thread.schedule(this::wokenUp, Math.min(millis, Integer.MAX_VALUE), MILLISECONDS);
    }

    private void wokenUp() {
        wakeUp = null;
        endBatch();
    }

    private <T extends @Nullable Object> T onThread(Supplier<T> work) {
        if (thread.inEventLoop()) {
            return work.get();
        }
        try {
            return CompletableFuture.supplyAsync(work, thread).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
