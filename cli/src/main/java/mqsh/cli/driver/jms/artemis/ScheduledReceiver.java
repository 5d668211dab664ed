package mqsh.cli.driver.jms.artemis;

import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/** Takes scheduled messages one by one, so that it touches no more than are asked for. */
final class ScheduledReceiver implements JmsReceiver {
    private static final Duration BETWEEN_LISTS = Duration.ofMillis(500);

    private final Lease lease;
    private final ScheduledTarget target;
    private final TransitQueue transit;
    private final boolean waitsForMore;
    private Deadline nextList = Deadline.after(BETWEEN_LISTS);
    private long more = 1;

    ScheduledReceiver(Lease lease, ScheduledTarget target, TransitQueue transit, boolean waitsForMore) {
        this.lease = lease;
        this.target = target;
        this.transit = transit;
        this.waitsForMore = waitsForMore;
    }

    @Override
    public void allow(long more, long held) {
        this.more = more;
    }

    @Override
    public @Nullable Message poll(Duration wait) throws Exception {
        if (more > 0) {
            for (ScheduledEntry entry = target.next(); entry != null; entry = target.next()) {
                Message message = transit.fetch(entry);
                if (message != null) {
                    return message;
                }
            }
            if (waitsForMore && nextList.passed()) {
                lease.run(target::list);
                nextList = Deadline.after(BETWEEN_LISTS);
            }
        }
        new Cancellation().sleepOrThrow(wait);
        return null;
    }

    @Override
    public void acknowledge(List<Message> messages) throws Exception {
        transit.remove(messages);
    }

    @Override
    public void close() throws Exception {
        transit.close();
    }

    @Override
    public void abandoned() {
        transit.warnOfStranded();
    }
}
