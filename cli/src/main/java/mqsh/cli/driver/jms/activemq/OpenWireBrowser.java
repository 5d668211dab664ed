package mqsh.cli.driver.jms.activemq;

import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.Browser;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.command.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/** A whole queue. The broker's browser may end early, so its end is checked, and a selector gets a second pass. */
final class OpenWireBrowser implements Browser {
    private final Lease lease;
    private final ActiveMqInlet queue;
    private final ReadRequest request;
    private final OptionalLong atStart;
    private final Set<Object> shown = new HashSet<>();
    private BrowsePass pass;
    private Paging.@Nullable Reach reach;

    OpenWireBrowser(Lease lease, ActiveMqInlet queue, ReadRequest request) throws Exception {
        this.lease = lease;
        this.queue = queue;
        this.request = request;
        this.atStart = queue.depth(ReadRequest.UNLIMITED);
        this.pass = queue.pass(BrowsePass.BULK);
    }

    @Override
    public jakarta.jms.@Nullable Message next() throws Exception {
        while (true) {
            ActiveMQMessage message = pass.next();
            if (message != null) {
                if (!queue.arrivedLater(message) && (!queue.hasSelector() || shown.add(message.getMessageId()))) {
                    return message;
                }
            } else if (queue.hasSelector() && reach == null) {
                pass.close();
                reach = lease.call(() -> queue.paging().extend());
                pass = lease.call(() -> queue.pass(BrowsePass.BULK));
            } else {
                requireComplete();
                return null;
            }
        }
    }

    private void requireComplete() {
        if (reach == Paging.Reach.PART) {
            throw Paging.outOfReach(request.from());
        }
        long browsed = pass.browsed();
        OptionalLong now = lease.call(queue::size);
        boolean counted = atStart.isPresent() && now.isPresent();
        long size = Math.min(atStart.orElse(0), now.orElse(0));
        boolean sure = counted && !queue.hasSelector();
        if (sure ? browsed < size : pass.stoppedAtUsualLimit() && !(counted && browsed >= size)) {
            throw new RefusedException(
                    "the result " + (sure ? "is" : "may be") + " partial: ActiveMQ let mqsh browse only "
                            + browsed + (sure ? " of the " + size : "") + " messages in " + request.from()
                            + ". Raise its maxBrowsePageSize or memory limit, or get at all of them with dump --take or move");
        }
        if (reach == null ? !counted && !pass.wasShort() : reach == Paging.Reach.UNKNOWN) {
            request.notices()
                    .accept(
                            "ActiveMQ may end a browse early, and without Jolokia (--api) mqsh cannot check that these were all");
        }
    }

    @Override
    public void close() {
        pass.close();
    }
}
