package mqsh.cli.driver.jms.activemq;

import java.util.List;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.command.ActiveMQQueue;
import org.jspecify.annotations.Nullable;

/**
 * Makes the broker page in a whole queue, because a selector sees only the 200 messages that are paged in from the
 * store. Each new browser pages in 200 more, without holding any. Use it on the lease's thread.
 */
final class SelectorPaging {
    private static final int USUAL_PAGE = 200;
    private static final int PAGES_BETWEEN_COUNTS = 10;

    /** How much of the queue a selector sees. */
    enum Reach {
        ALL,
        PART,
        UNKNOWN
    }

    private final Lease lease;
    private final ActiveMQQueue queue;
    private final @Nullable JolokiaBeans beans;
    private boolean triedWithoutCounts;

    SelectorPaging(Lease lease, ActiveMQQueue queue, @Nullable JolokiaBeans beans) {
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
        return withoutCounts();
    }

    /**
     * As {@link #extend}, for a reader that keeps waiting. Without Jolokia it runs only once, since nothing would limit
     * it.
     */
    void keepUp() throws Exception {
        if (beans != null || !triedWithoutCounts) {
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

    /** Without Jolokia: browses with no selector, which pages in every message that it shows. */
    private Reach withoutCounts() throws Exception {
        boolean first = !triedWithoutCounts;
        triedWithoutCounts = true;
        try (BrowseCursor cursor = new BrowseCursor(lease, queue, null, BrowseCursor.BULK)) {
            while (cursor.next() != null) {
                if (cursor.browsed() > ReadRequest.MAX_HELD) {
                    return Reach.PART;
                }
            }
            if (cursor.stoppedAtUsualLimit() && first) {
                pageIn(ReadRequest.MAX_HELD / USUAL_PAGE);
            }
            return cursor.wasShort() ? Reach.ALL : Reach.UNKNOWN;
        }
    }

    private void pageIn(long pages) throws Exception {
        for (long page = 0; page < pages; page++) {
            try (BrowseCursor cursor = new BrowseCursor(lease, queue, "FALSE", 1)) {
                cursor.next();
            }
        }
    }

    static Failure outOfReach(Object from) {
        return new RefusedException("the result is partial: ActiveMQ shows a selector only as much of " + from
                + " as its memory limit allows, and mqsh asks for at most " + ReadRequest.MAX_HELD
                + " messages. To get at all of them use dump --take, or move them to another queue");
    }
}
