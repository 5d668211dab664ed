package mqsh.cli.driver.stomp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Deadline;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** The answer to one frame, for a thread that waits for it. */
final class Answer implements FrameDispatcher.Asker {
    private @Nullable Frame frame;
    private @Nullable Failure failure;

    @Override
    public synchronized void answered(Frame answer) {
        frame = answer;
        notifyAll();
    }

    @Override
    public synchronized void failed(Failure why, boolean culprit) {
        failure = why;
        notifyAll();
    }

    /** Null if none came in time. */
    synchronized @Nullable Frame await(Duration patience) {
        Deadline deadline = Deadline.after(patience);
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
