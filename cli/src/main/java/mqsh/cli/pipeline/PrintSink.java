package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.ArrayDeque;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputTarget;
import mqsh.cli.support.Cancellation;

/**
 * Prints messages to standard output or a file. A message that is being taken is safe once the file is synced, or the
 * pipe's reader has read it.
 */
public final class PrintSink extends Sink {
    private static final int BATCH_MESSAGES = 256;
    private static final int BATCH_BYTES = 64 * 1024;
    private static final int SYNC_MESSAGES = 4_096;

    /**
     * A reader such as {@code head} reads all that is in the pipe and discards the surplus, so the first messages are
     * written singly.
     */
    private static final int ONE_AT_A_TIME = 1_000;

    /**
     * A reader that neither reads nor closes the pipe for this long is assumed to be a parent process that reads after
     * mqsh exits.
     */
    private static final Duration IDLE_READER = Duration.ofSeconds(5);

    private static final Duration AFTER_CANCEL = Duration.ofSeconds(1);

    private record Printed(Delivery delivery, long end) {}

    private final Output out;
    private final MessagePrinter printer;
    private final Cancellation cancellation;
    private final ArrayDeque<Printed> pending = new ArrayDeque<>();
    private OutputTarget.Kind kind = OutputTarget.Kind.OTHER;
    private Runnable whileWaiting = () -> {};
    private long printed;
    private int unwritten;
    private long writtenUpTo;
    private long consumed;
    private long activeNanos;
    private boolean readerIsIdle;

    public PrintSink(Output out, MessagePrinter printer, Cancellation cancellation) {
        this.out = out;
        this.printer = printer;
        this.cancellation = cancellation;
    }

    @Override
    protected void begin(boolean takes, Runnable onWait) {
        kind = takes ? out.target().kind() : OutputTarget.Kind.OTHER;
        printer.begin(takes);
        whileWaiting = onWait;
        // Pending messages belong to the previous source. Their tags would acknowledge the wrong messages in the new
        // one.
        pending.clear();
        if (kind == OutputTarget.Kind.PIPE) {
            out.target().whileFull(this::waitOn);
        }
    }

    @Override
    protected void accept(Delivery delivery) {
        activeNanos = pending.isEmpty() || readerIsIdle ? System.nanoTime() : activeNanos;
        try {
            printer.print(delivery);
        } catch (Failure failure) {
            // The earlier messages are printed already. Unless they are acknowledged, they will be delivered twice.
            try {
                finish();
            } catch (Failure second) {
                failure.addSuppressed(second);
            }
            throw failure;
        }
        pending.add(new Printed(delivery, out.position()));
        printed++;
        if (kind == OutputTarget.Kind.PIPE ? printed <= ONE_AT_A_TIME : pending.size() >= SYNC_MESSAGES) {
            flush();
        } else if (++unwritten >= BATCH_MESSAGES || out.position() - writtenUpTo >= BATCH_BYTES) {
            write();
        }
    }

    private void write() {
        try {
            out.flush();
        } finally {
            if (kind == OutputTarget.Kind.PIPE) {
                collect();
            }
        }
        unwritten = 0;
        writtenUpTo = out.position();
        if (kind == OutputTarget.Kind.OTHER) {
            safeUpTo(writtenUpTo);
        }
    }

    @Override
    protected void flush() {
        write();
        if (kind == OutputTarget.Kind.FILE && !pending.isEmpty()) {
            out.target().sync();
            safeUpTo(writtenUpTo);
        } else if (!readerIsIdle) {
            awaitReader();
        }
    }

    @Override
    protected void finish() {
        flush();
        awaitReader();
        if (!pending.isEmpty()) {
            out.requireReader();
            safeUpTo(writtenUpTo);
        }
    }

    /** Waits until the reader has read everything, or is idle. */
    private void awaitReader() {
        while (!pending.isEmpty()) {
            boolean left = !out.target().awaitConsumed(writtenUpTo, OutputTarget.READER_CHECK)
                    && out.target().readerLeft();
            if (out.target().ownerLeft()) {
                out.requireReader();
            }
            collect();
            if (pending.isEmpty()) {
                return;
            }
            if (left) {
                out.requireReader();
            }
            waitOn();
            if (System.nanoTime() - activeNanos >= IDLE_READER.toNanos()) {
                readerIsIdle = true;
                return;
            }
        }
    }

    private void waitOn() {
        collect();
        whileWaiting.run();
        if (cancellation.isCancelled() && System.nanoTime() - activeNanos >= AFTER_CANCEL.toNanos()) {
            throw new CancelledException().and("What the reader of the output had not read was not taken");
        }
    }

    private void collect() {
        long now = out.target().consumed();
        if (now > consumed) {
            consumed = now;
            activeNanos = System.nanoTime();
            readerIsIdle = false;
        }
        safeUpTo(consumed);
    }

    private void safeUpTo(long position) {
        while (!pending.isEmpty() && pending.element().end() <= position) {
            safe(pending.remove().delivery());
        }
    }

    @Override
    protected void idle() {
        out.requireReader();
    }
}
