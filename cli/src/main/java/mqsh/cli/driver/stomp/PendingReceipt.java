package mqsh.cli.driver.stomp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Deadline;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Lets a thread wait for the server's answer to one frame. */
final class PendingReceipt implements FrameDispatcher.ReceiptListener {
    private @Nullable Frame frame;
    private @Nullable Failure failure;

    @Override
    public synchronized void answered(Frame answer) {
        frame = answer;
        notifyAll();
    }

    @Override
    public synchronized void failed(Failure why, boolean causedError) {
        failure = why;
        notifyAll();
    }

    /** Null if none came in time. */
    synchronized @Nullable Frame await(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        while (frame == null && !deadline.passed()) {
            if (failure != null) {
                throw failure;
            }
            try {
                NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                throw new CancelledException();
            }
        }
        return frame;
    }
}
