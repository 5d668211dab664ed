package mqsh.cli.driver.stomp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Deadline;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Buffers the MESSAGE frames of one reader, and tells that reader when the connection has ended. */
final class FrameBuffer {
    private static final int FRAME_OVERHEAD_BYTES = 1000;
    private static final long ROOM_BYTES = 16 << 20;

    /** A shared connection must keep reading for its other users while this reader is behind, up to this limit. */
    private static final long MAX_BYTES = 256 << 20;

    private final ArrayDeque<Frame> messages = new ArrayDeque<>();
    private long bytes;
    private boolean closed;
    private @Nullable Failure ending;

    synchronized void add(Frame message) {
        if (bytes > MAX_BYTES && messages.size() > 1) {
            end(new UnreachableException("a subscription fell " + (MAX_BYTES >> 20) + " MB behind"));
        }
        if (!closed && ending == null) {
            messages.add(message);
            bytes += message.body().length + FRAME_OVERHEAD_BYTES;
            notifyAll();
        }
    }

    /** Waits a moment for the reader to catch up, and returns whether it has. */
    synchronized boolean awaitRoom(Duration wait) throws InterruptedException {
        if (isFull()) {
            NANOSECONDS.timedWait(this, wait.toNanos());
        }
        return !isFull();
    }

    private boolean isFull() {
        return bytes > ROOM_BYTES && messages.size() > 1 && ending == null;
    }

    /** Ends the buffer. If it is called twice, the first reason is kept. */
    synchronized void end(Failure why) {
        ending = ending == null ? why : ending;
        notifyAll();
    }

    /** Null if none came in time. Throws once the connection has ended and none is left. */
    synchronized @Nullable Frame next(Duration wait) {
        Deadline deadline = Deadline.after(wait);
        while (messages.isEmpty()) {
            requireOpen();
            if (deadline.passed()) {
                return null;
            }
            try {
                NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                throw new CancelledException();
            }
        }
        Frame message = messages.remove();
        if (bytes > ROOM_BYTES) {
            notifyAll();
        }
        bytes -= message.body().length + FRAME_OVERHEAD_BYTES;
        return message;
    }

    synchronized void requireOpen() {
        if (ending != null) {
            throw ending;
        }
    }

    synchronized int size() {
        return messages.size();
    }

    /** Returns the unread frames. Any that arrive later are dropped. */
    synchronized List<Frame> close() {
        List<Frame> unread = List.copyOf(messages);
        closed = true;
        messages.clear();
        bytes = 0;
        notifyAll();
        return unread;
    }
}
