package mqsh.cli.driver.amqp;

import java.util.concurrent.locks.LockSupport;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.ConfirmDeadline;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;

/** Cuts a connection on which a write hangs, as it does during a memory alarm: a socket has no time-out for writing. */
final class WriteWatchdog {
    /** The socket's buffer takes this much without blocking, so a short send needs no thread. */
    private static final long UNWATCHED_BYTES = 16 * 1024;

    private final LeasedConnection connection;
    private final PublishRequest request;
    private volatile boolean writing;
    private volatile boolean stopped;
    private long bytes;

    WriteWatchdog(LeasedConnection connection, PublishRequest request) {
        this.connection = connection;
        this.request = request;
    }

    void beforeWrite(long size) {
        if (bytes <= UNWATCHED_BYTES && bytes + size > UNWATCHED_BYTES) {
            Daemons.start("mqsh-write-watchdog", this::watch);
        }
        bytes += size;
        writing = true;
    }

    void afterWrite() {
        writing = false;
    }

    void stop() {
        stopped = true;
    }

    private void watch() {
        ConfirmDeadline deadline = new ConfirmDeadline(request);
        long seen = -1;
        while (!stopped) {
            LockSupport.parkNanos(Cancellation.SLICE.toNanos());
            long written = connection.writes();
            if (!writing || written != seen) {
                seen = written;
                deadline.renew();
            } else if (deadline.passed()) {
                connection.cut();
                return;
            }
        }
    }
}
