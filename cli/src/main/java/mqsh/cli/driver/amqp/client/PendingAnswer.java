package mqsh.cli.driver.amqp.client;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import mqsh.amqp.Method;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldReader;
import org.jspecify.annotations.Nullable;

/** Hands the answer to one request from the reading thread to the thread that asked. The first outcome counts. */
final class PendingAnswer {
    final Method expected;
    private byte @Nullable [] arguments;
    private @Nullable IOException failure;

    PendingAnswer(Method expected) {
        this.expected = expected;
    }

    synchronized void complete(byte[] answer) {
        arguments = failure == null ? answer : null;
        notifyAll();
    }

    synchronized void fail(IOException why) {
        failure = failure == null ? why : failure;
        notifyAll();
    }

    /** An interrupt is kept for later: a command that is stopping still has to learn what the broker did. */
    synchronized FieldReader await(Duration timeout) throws IOException {
        boolean interrupted = false;
        for (Deadline deadline = Deadline.after(timeout);
                arguments == null && failure == null && !deadline.passed(); ) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (arguments == null) {
            throw failure == null ? new SocketTimeoutException("no " + expected.label() + " in time") : failure;
        }
        return new FieldReader(arguments);
    }
}
