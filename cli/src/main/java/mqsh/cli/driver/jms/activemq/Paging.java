package mqsh.cli.driver.jms.activemq;

import java.util.List;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.command.ActiveMQQueue;
import org.jspecify.annotations.Nullable;

/**
 * A selector sees only the messages that the broker has paged in from its store: 200 beyond those that consumers took.
 * Each browser that opens has it page in as many more, and holds none of them. It is used on the lease's thread.
 */
final class Paging {
    private static final int USUAL_PAGE = 200;
    private static final int PAGES_BETWEEN_COUNTS = 10;

    /** How far selectors see. */
    enum Reach {
        ALL,
        PART,
        UNKNOWN
    }

    private final Lease lease;
    private final ActiveMQQueue queue;
    private final @Nullable JolokiaBeans beans;
    private boolean triedBlindly;

    Paging(Lease lease, ActiveMQQueue queue, @Nullable JolokiaBeans beans) {
        this.lease = lease;
        this.queue = queue;
        this.beans = beans;
    }

    /** Pages in the whole queue, as far as the broker's memory and {@link ReadRequest#MAX_HELD} allow. */
    Reach extend() throws Exception {
        if (beans != null) {
            try {
                return byCounts(beans);
            } catch (Failure failure) {
                lease.requireConnected();
            }
        }
        return blindly();
    }

    /** The same for a reader that waits on. Without counts nothing bounds what it would page in, so then only once. */
    void keepUp() throws Exception {
        if (beans != null || !triedBlindly) {
            extend();
        }
    }

    private Reach byCounts(JolokiaBeans counts) throws Exception {
        String name = queue.getPhysicalName();
        long before = -1;
        for (long left = counts.notPagedIn(name); left > 0; left = counts.notPagedIn(name)) {
            ActiveMqQueue now =
                    counts.queue(name).orElseThrow(() -> lease.connector().missingQueue(name, List.of()));
            long everPagedIn = now.messages() + now.dequeued() - left;
            if (everPagedIn == before || now.messages() - left >= ReadRequest.MAX_HELD) {
                return Reach.PART;
            }
            before = everPagedIn;
            pageIn(Math.min(PAGES_BETWEEN_COUNTS, left / USUAL_PAGE + 1));
        }
        return Reach.ALL;
    }

    /** A browser without a selector pages in all that it shows. */
    private Reach blindly() throws Exception {
        boolean first = !triedBlindly;
        triedBlindly = true;
        try (BrowsePass pass = new BrowsePass(lease, queue, null, BrowsePass.BULK)) {
            while (pass.next() != null) {
                if (pass.browsed() > ReadRequest.MAX_HELD) {
                    return Reach.PART;
                }
            }
            if (pass.stoppedAtUsualLimit() && first) {
                pageIn(ReadRequest.MAX_HELD / USUAL_PAGE);
            }
            return pass.wasShort() ? Reach.ALL : Reach.UNKNOWN;
        }
    }

    private void pageIn(long pages) throws Exception {
        for (long page = 0; page < pages; page++) {
            try (BrowsePass pass = new BrowsePass(lease, queue, "FALSE", 1)) {
                pass.next();
            }
        }
    }

    static Failure outOfReach(Object from) {
        return new RefusedException("the result is partial: ActiveMQ shows a selector only as much of " + from
                + " as its memory limit allows, and mqsh asks for at most " + ReadRequest.MAX_HELD
                + " messages. To get at all of them use dump --take, or move them to another queue");
    }
}
