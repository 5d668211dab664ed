package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/**
 * The scheduled messages of an Artemis queue. {@code peek} uses the broker's listing, which has no bodies. The broker's
 * {@code copyMessage} is no help, because it drops a scheduled original. So whatever needs a body goes through a {@link
 * TransitQueue}.
 */
final class ScheduledTarget implements JmsReadTarget {
    private static final String NO_BODIES =
            "Artemis gives out the body of a scheduled message only when it is taken. With --force, mqsh takes each and schedules it again,"
                    + " which removes its expiry and adds _AMQ_ORIG_ headers";

    private final Lease lease;
    private final ArtemisQueue queue;
    private final ReadRequest request;
    private final @Nullable BooleanExpression selector;
    private final TransitQueue transit;
    private final Set<Long> listed = new HashSet<>();
    private final Queue<ScheduledEntry> waiting = new ConcurrentLinkedQueue<>();

    ScheduledTarget(Lease lease, ArtemisQueue queue, ReadRequest request, @Nullable String selector) throws Exception {
        this.lease = lease;
        this.queue = queue;
        this.request = request;
        this.selector = selector == null ? null : parsed(selector);
        if (request.mode().filtered() && !request.force()) {
            throw new RefusedException("--where needs whole messages, and " + NO_BODIES)
                    .and("To leave the others untouched, use --selector");
        }
        this.transit = new TransitQueue(lease, queue, request);
        if (request.mode().takes() || request.force()) {
            transit.recover();
        } else {
            transit.mentionLeftovers();
        }
        list();
    }

    private static BooleanExpression parsed(String selector) throws InvalidSelectorException {
        try {
            return SelectorParser.parse(SelectorTranslator.convertToActiveMQFilterString(selector));
        } catch (FilterException e) {
            throw new InvalidSelectorException(e.getMessage());
        }
    }

    /** Lists the scheduled messages, and adds those that were not listed before. */
    void list() throws FilterException {
        for (JsonNode fields : CoreManagement.of(lease).scheduled(queue.name())) {
            ScheduledEntry entry = new ScheduledEntry(fields);
            if (listed.add(entry.number()) && !entry.hasExpired() && (selector == null || selector.matches(entry))) {
                waiting.add(entry);
            }
        }
    }

    /** Any thread may call this. */
    @Nullable
    ScheduledEntry next() {
        return waiting.poll();
    }

    @Override
    public JmsReceiver receive() {
        return new ScheduledReceiver(lease, this, transit, request.span() != ReadRequest.Span.BACKLOG);
    }

    @Override
    public Optional<Browser> browse() throws JMSException {
        if (request.force()) {
            return Optional.empty();
        }
        Session session = lease.session();
        return Optional.of(new Browser() {
            @Override
            public jakarta.jms.@Nullable Message next() throws JMSException {
                ScheduledEntry entry = waiting.poll();
                return entry == null ? null : entry.withoutBody(session);
            }

            @Override
            public Optional<String> withheldBodies() {
                return waiting.isEmpty() ? Optional.empty() : Optional.of(NO_BODIES);
            }

            @Override
            public void close() {}
        });
    }

    @Override
    public AllowedAttempts usualAttempts() {
        return AllowedAttempts.UNLIMITED;
    }

    @Override
    public OptionalLong depth(long enough) {
        return OptionalLong.of(waiting.size());
    }

    @Override
    public OptionalLong waiting(Set<Object> held) throws FilterException {
        if (waiting.isEmpty() && request.span() != ReadRequest.Span.BACKLOG) {
            list();
        }
        return OptionalLong.of(waiting.size());
    }

    @Override
    public OptionalLong consumers() {
        return OptionalLong.of(1);
    }
}
