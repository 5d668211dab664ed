package mqsh.cli.driver.jms.artemis;

import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.Backlog;
import mqsh.cli.driver.jms.BrowsedBacklog;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.jspecify.annotations.Nullable;

/** The broker's own count, which includes scheduled messages that neither a browser nor a consumer is given. */
record ArtemisBacklog(Management management, BrowsedBacklog browsed, ReadRequest request) implements Backlog {

    @Override
    public @Nullable String selector() {
        return browsed.selector();
    }

    @Override
    public long size(long enough) throws Exception {
        return selector() == null ? query().getMessageCount() : browsed.size(enough);
    }

    @Override
    public boolean hasWaiting(long held) throws Exception {
        if (browsed.hasWaiting(held)) {
            return true;
        }
        mentionScheduled(held);
        return false;
    }

    @Override
    public void requireBrowsedAll(long count) throws Exception {
        mentionScheduled(count);
    }

    private void mentionScheduled(long accountedFor) throws Exception {
        ClientSession.QueueQuery queue = query();
        if (queue.getMessageCount() <= accountedFor) {
            return;
        }
        try {
            management
                    .queue(queue.getName().toString())
                    .map(row -> row.path("scheduledCount").asLong())
                    .filter(scheduled -> scheduled > 0)
                    .ifPresent(scheduled -> request.notices()
                            .accept(request.from() + " also holds " + Words.messages(scheduled)
                                    + " scheduled for later, which cannot be read until then"));
        } catch (Failure notAllowed) {
            request.notices().accept(request.from() + " may hold scheduled messages too: " + notAllowed.getMessage());
        }
    }

    private ClientSession.QueueQuery query() throws Exception {
        return Artemis.core(browsed.lease().session())
                .queueQuery(SimpleString.of(request.from().name()));
    }
}
