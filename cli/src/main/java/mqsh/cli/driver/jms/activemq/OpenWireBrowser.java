package mqsh.cli.driver.jms.activemq;

import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.command.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * Browses a whole queue, and fails if the broker ended the browse early. With a selector, it pages in the rest of the
 * queue and browses again.
 */
final class OpenWireBrowser implements Browser {
    private final Lease lease;
    private final ActiveMqQueueTarget queue;
    private final ReadRequest request;
    private final OptionalLong atStart;
    private final Set<Object> shown = new HashSet<>();
    private BrowseCursor cursor;
    private SelectorPaging.@Nullable Reach reach;

    OpenWireBrowser(Lease lease, ActiveMqQueueTarget queue, ReadRequest request) throws Exception {
        this.lease = lease;
        this.queue = queue;
        this.request = request;
        this.atStart = queue.depth(ReadRequest.UNLIMITED);
        this.cursor = queue.cursor(BrowseCursor.BULK);
    }

    @Override
    public jakarta.jms.@Nullable Message next() throws Exception {
        while (true) {
            ActiveMQMessage message = cursor.next();
            if (message != null) {
                if (!queue.arrivedLater(message) && (!queue.hasSelector() || shown.add(message.getMessageId()))) {
                    return message;
                }
            } else if (queue.hasSelector() && reach == null) {
                cursor.close();
                reach = lease.call(() -> queue.paging().extend());
                cursor = lease.call(() -> queue.cursor(BrowseCursor.BULK));
            } else {
                requireComplete();
                return null;
            }
        }
    }

    private void requireComplete() {
        if (reach == SelectorPaging.Reach.PART) {
            throw SelectorPaging.outOfReach(request.from());
        }
        long browsed = cursor.browsed();
        OptionalLong now = lease.call(queue::size);
        boolean counted = atStart.isPresent() && now.isPresent();
        long size = Math.min(atStart.orElse(0), now.orElse(0));
        boolean sure = counted && !queue.hasSelector();
        if (sure ? browsed < size : cursor.stoppedAtUsualLimit() && !(counted && browsed >= size)) {
            throw new RefusedException(
                    "the result " + (sure ? "is" : "may be") + " partial: ActiveMQ let mqsh browse only "
                            + browsed + (sure ? " of the " + size : "") + " messages in " + request.from()
                            + ". Raise its maxBrowsePageSize or memory limit, or get at all of them with dump --take or move");
        }
        if (reach == null ? !counted && !cursor.wasShort() : reach == SelectorPaging.Reach.UNKNOWN) {
            request.notices()
                    .accept(
                            "ActiveMQ may end a browse early, and without Jolokia (--api) mqsh cannot check that these were all");
        }
    }

    @Override
    public void close() {
        cursor.close();
    }
}
