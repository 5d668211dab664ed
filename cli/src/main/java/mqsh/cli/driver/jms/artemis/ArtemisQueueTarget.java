package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.artemis.AddressSettings;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Words;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/** An Artemis queue to read, which may be the queue of a subscription. */
record ArtemisQueueTarget(
        Lease lease,
        ArtemisQueue facts,
        ReadRequest request,
        @Nullable String selector) implements JmsReadTarget {
    @Override
    public JmsReceiver receive() throws JMSException {
        if (facts.is(ArtemisQueue.Trait.NON_DESTRUCTIVE) && !request.force()) {
            throw new UnsupportedException("messages cannot be removed from " + request.from()
                    + ", which is non-destructive. Use peek or copy, or add --force to read it all the same");
        }
        return new ArtemisReceiver(lease, this, request.span() == ReadRequest.Span.WATCH);
    }

    @Override
    public Optional<Browser> browse() throws JMSException {
        return Optional.of(new CoreBrowser(
                lease, facts, selector, CoreBrowser.BULK, browsed -> lease.run(() -> mentionUnreached(browsed))));
    }

    @Override
    public jakarta.jms.@Nullable Message head() throws Exception {
        try (Browser browser = browser(1)) {
            return browser.next();
        }
    }

    CoreBrowser browser(int ahead) throws JMSException {
        return new CoreBrowser(lease, facts, selector, ahead, browsed -> {});
    }

    @Override
    public Set<SourceFacts.Hazard> hazards() {
        return facts.hazards();
    }

    @Override
    public AllowedAttempts usualAttempts() {
        return AddressSettings.USUAL.attempts(true);
    }

    @Override
    public AllowedAttempts attempts() {
        return CoreManagement.of(lease).settings(facts.address()).attempts(true);
    }

    /** The count includes the messages that are scheduled, and those that consumers hold. */
    @Override
    public OptionalLong depth(long enough) throws Exception {
        return OptionalLong.of(query().getMessageCount());
    }

    @Override
    public OptionalLong waiting(Set<Object> held) throws Exception {
        try (CoreBrowser browser = browser(held.isEmpty() ? 1 : CoreBrowser.BULK)) {
            for (ActiveMQMessage message = browser.next(); message != null; message = browser.next()) {
                if (!held.contains(message.getCoreMessage().getMessageID())) {
                    return OptionalLong.of(1);
                }
            }
        }
        if (request.span() == ReadRequest.Span.BACKLOG) {
            mentionUnreached(held.size());
        }
        return OptionalLong.of(0);
    }

    @Override
    public OptionalLong consumers() throws Exception {
        return isClustered() ? OptionalLong.empty() : OptionalLong.of(query().getConsumerCount());
    }

    /** Whether other nodes have this queue too. The broker lists each of those under the queue's name plus the node's id. */
    private boolean isClustered() throws Exception {
        ClientSession session = CoreManagement.core(lease.session());
        for (SimpleString listed :
                session.addressQuery(SimpleString.of(facts.address())).getQueueNames()) {
            String name = listed.toString();
            if (name.startsWith(facts.name())
                    && !name.equals(facts.name())
                    && QueueLookup.find(session, name).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Says which of the queue's messages a read to its end has not reached. */
    private void mentionUnreached(long accountedFor) throws Exception {
        if (isClustered()) {
            request.notices()
                    .accept("other nodes of the cluster have " + request.from()
                            + " too. To read their messages, name each node in the URL in turn");
        }
        mentionScheduled(accountedFor);
    }

    /**
     * Whether the queue is paging, has no other consumer and is not paused. Browsed messages can then be removed
     * without a race.
     */
    boolean isPagingForThisReaderAlone() throws Exception {
        if (query().getConsumerCount() > 1) {
            return false;
        }
        try {
            ArtemisManagement management = CoreManagement.of(lease);
            return management.isPaging(facts.address())
                    && management
                            .row(facts.name())
                            .filter(row -> !row.path("paused").asBoolean())
                            .isPresent();
        } catch (Failure mayNotAsk) {
            lease.requireConnected();
            return false;
        }
    }

    private void mentionScheduled(long accountedFor) throws Exception {
        if (query().getMessageCount() <= accountedFor) {
            return;
        }
        try {
            CoreManagement.of(lease)
                    .row(facts.name())
                    .map(row -> row.path("scheduledCount").asLong())
                    .filter(scheduled -> scheduled > 0)
                    .ifPresent(scheduled -> request.notices()
                            .accept(request.from() + " also holds " + Words.messages(scheduled)
                                    + " scheduled for later. To reach them, add --scheduled"));
        } catch (Failure mayNotAsk) {
            lease.requireConnected();
            if (selector == null) {
                request.notices()
                        .accept(request.from() + " may hold scheduled messages too: " + mayNotAsk.getMessage());
            }
        }
    }

    private ClientSession.QueueQuery query() throws Exception {
        ClientSession.QueueQuery queue = CoreManagement.core(lease.session()).queueQuery(SimpleString.of(facts.name()));
        if (!queue.isExists()) {
            throw lease.connector().missingQueue(facts.name(), List.of());
        }
        return queue;
    }
}
