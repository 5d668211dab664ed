package mqsh.cli.driver.stomp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayDeque;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** The frames that the reading thread has for the command's thread, and why there will be no more. */
final class Arrivals {
    private static final long MAX_WAITING_BYTES = 16 << 20;
    private static final int FRAME_OVERHEAD_BYTES = 1000;

    private final ArrayDeque<Frame> messages = new ArrayDeque<>();
    private final ArrayDeque<Frame> answers = new ArrayDeque<>();
    private long waitingBytes;
    private boolean discarding;
    private @Nullable Failure ending;

    /** Blocks while the command is far behind with its messages. */
    synchronized void add(Frame frame) throws InterruptedException {
        if (frame.command() != Command.MESSAGE) {
            answers.add(frame);
        } else if (!discarding) {
            messages.add(frame);
            waitingBytes += frame.body().length + FRAME_OVERHEAD_BYTES;
        }
        notifyAll();
        while (isFull()) {
            wait();
        }
    }

    synchronized boolean isFull() {
        return waitingBytes > MAX_WAITING_BYTES && messages.size() > 1 && ending == null;
    }

    /** The first reason counts. */
    synchronized void end(Failure why) {
        ending = ending == null ? why : ending;
        notifyAll();
    }

    synchronized @Nullable Failure ending() {
        return ending;
    }

    /** So that the answer to a DISCONNECT is not stuck behind messages that nobody will read. */
    synchronized void discardMessages() {
        discarding = true;
        messages.clear();
        waitingBytes = 0;
        notifyAll();
    }

    /** Null if none came in time. Throws once the connection has ended and none is left. */
    synchronized @Nullable Frame nextMessage(Duration wait) {
        Frame message = next(messages, wait);
        if (message != null) {
            waitingBytes -= message.body().length + FRAME_OVERHEAD_BYTES;
            notifyAll();
        }
        return message;
    }

    /** The same for CONNECTED, RECEIPT and ERROR. */
    synchronized @Nullable Frame nextAnswer(Duration wait) {
        return next(answers, wait);
    }

    private synchronized @Nullable Frame next(ArrayDeque<Frame> frames, Duration wait) {
        Deadline deadline = Deadline.after(wait);
        while (frames.isEmpty()) {
            if (ending != null) {
                throw ending;
            }
            if (deadline.passed()) {
                return null;
            }
            try {
                NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                throw Failure.interrupted();
            }
        }
        return frames.remove();
    }
}
