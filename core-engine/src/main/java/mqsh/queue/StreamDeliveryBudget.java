package mqsh.queue;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.schedule.Job;

/**
 * Limits the unacknowledged deliveries of all streams together. A session remembers each of them, and no alarm can stop
 * that growth, because reading a stream needs no publisher.
 */
public final class StreamDeliveryBudget {
    private static final int DELIVERY_BYTES = 128;

    /** A reader may always have this many, so that one that acknowledges is not stopped by others that do not. */
    private static final int ALWAYS_ALLOWED = 32;

    private final long limit;
    private final Consumer<String> notices;
    private final Set<Job> waiting = new LinkedHashSet<>();
    private long unsettled;
    private boolean reported;

    public StreamDeliveryBudget(long limitBytes, Consumer<String> notices) {
        this.limit = limitBytes / DELIVERY_BYTES;
        this.notices = notices;
    }

    /** Whether the reader may get another delivery. If not, the job is scheduled once the total is below the limit. */
    boolean admits(QueueConsumer reader, Job retry) {
        if (unsettled < limit || reader.unsettled() < ALWAYS_ALLOWED) {
            return true;
        }
        waiting.add(retry);
        if (!reported) {
            reported = true;
            notices.accept("the readers of streams have " + unsettled + " unacknowledged messages, and get more only as"
                    + " they acknowledge. Lower their prefetch, or give the broker a larger heap");
        }
        return false;
    }

    void delivered() {
        unsettled++;
    }

    void settled() {
        if (--unsettled < limit && !waiting.isEmpty()) {
            waiting.forEach(Job::schedule);
            waiting.clear();
        }
    }
}
