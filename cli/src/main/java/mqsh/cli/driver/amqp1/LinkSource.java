package mqsh.cli.driver.amqp1;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/**
 * Reads from one link, and never gives more credit than messages are wanted. Closing releases what is not acknowledged.
 */
final class LinkSource implements Source {
    /** The credit for a browser or a live subscription, where fetching ahead keeps nothing from other consumers. */
    private static final int UNHELD_AHEAD = 256;

    /**
     * Credit is sent after acknowledgements. So once more than {@code granted} messages have arrived, the broker has
     * processed {@code acknowledged} of them.
     */
    private record Proof(long granted, long acknowledged) {}

    private final Amqp1Broker broker;
    private final ReadRequest request;
    private final ReadTarget target;
    private final Amqp1ClientConnection connection;
    private final ClientLink link;
    private final LinkInbox inbox;
    private final String address;
    private final boolean watching;
    private long backlog;

    /** The delivery count of each unacknowledged message, by its id, oldest first. */
    private final Map<Integer, Long> held = new LinkedHashMap<>();

    private final List<Integer> acknowledged = new ArrayList<>();
    private final ArrayDeque<Proof> proofs = new ArrayDeque<>();
    private int fetchAhead = 1;
    private long handedOut;
    private long skipped;
    private long sentAcks;
    private long provenAcks;

    private boolean stopped;

    private LinkSource(
            Amqp1Broker broker,
            ReadRequest request,
            ReadTarget target,
            long backlog,
            Amqp1ClientConnection connection) {
        this.broker = broker;
        this.request = request;
        this.target = target;
        this.backlog = backlog;
        this.connection = connection;
        // A watcher needs ample credit, or it could miss a message. But waiting messages may be near their delivery
        // limit, so a queue that has any is read a few at a time.
        this.watching = request.span() == ReadRequest.Span.WATCH
                && (!target.attempts().isLimited() || target.ready().orElse(1) == 0);
        Attach attach = ClientLink.receiving(target.terminus);
        if (request.span() == ReadRequest.Span.WATCH && target.delivering == ReadTarget.Delivering.MOVES) {
            attach.setProperties(Map.of(
                    Symbol.valueOf("rabbitmq:priority"),
                    Integer.MAX_VALUE,
                    Symbol.valueOf("priority"),
                    Integer.MAX_VALUE));
        }
        this.link = connection.attach(attach);
        this.inbox = target.inbox(link, request, broker.kind().mapping());
        var answered = link.awaitAttached().getSource();
        this.address = String.valueOf(answered.getAddress());
        if (request.options().has(DriverOption.SELECTOR)
                && !filtersOf(answered).containsAll(filtersOf(target.terminus))) {
            throw new UnsupportedException(
                    broker.name()
                            + " would ignore the selector: it has no selectors, or cannot read this one. Check it, or filter with --where");
        }
        Symbol mode = target.terminus.getDistributionMode();
        if (mode != null && !mode.equals(answered.getDistributionMode())) {
            throw broker.cannot("browse " + request.from() + ". Take its messages with receive, dump --take or move");
        }
    }

    private static Set<Symbol> filtersOf(org.apache.qpid.protonj2.types.messaging.Source terminus) {
        return terminus.getFilter() == null ? Set.of() : terminus.getFilter().keySet();
    }

    static LinkSource open(Amqp1Broker broker, ReadRequest request, ReadTarget target) {
        long backlog = request.span() == ReadRequest.Span.BACKLOG
                ? target.ready().orElse(ReadRequest.UNLIMITED)
                : ReadRequest.UNLIMITED;
        Amqp1ClientConnection connection = broker.borrow();
        try {
            LinkSource source = new LinkSource(broker, request, target, backlog, connection);
            if (request.span() != ReadRequest.Span.BACKLOG) {
                source.replenish();
            } else if (backlog == 0 && source.holds()) {
                source.confirmEmpty();
            }
            return source;
        } catch (Failure refusal) {
            connection.close();
            throw refusal;
        }
    }

    /** A quorum queue with a slow leader is counted as empty, so this asks the queue for a message. */
    private void confirmEmpty() {
        link.drain(1);
        if (link.hasArrived()) {
            long rest = target.ready().orElse(0);
            backlog = rest == 0 ? ReadRequest.UNLIMITED : 1 + rest;
        }
    }

    String address() {
        return address;
    }

    private boolean holds() {
        return target.delivering == ReadTarget.Delivering.MOVES;
    }

    /** The most messages to read in all, if all from now on match. */
    private long mostWanted() {
        return request.limit() == ReadRequest.UNLIMITED || target.delivering == ReadTarget.Delivering.LIVE
                ? backlog
                : Math.min(backlog, request.limit() + (request.mode().filtered() ? skipped : 0));
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        inbox.requireLastWhole();
        if (!stopped) {
            if (held.size() >= ReadRequest.MAX_HELD
                    && skipped > 0
                    && !exhausted()
                    && !inbox.hasArrived()
                    && waiting().orElse(1) > 0) {
                throw request.heldTooMany();
            }
            replenish();
        }
        LinkInbox.Received next = inbox.poll(exhausted() ? Duration.ZERO : wait);
        return next == null ? null : handOut(next);
    }

    private Delivery handOut(LinkInbox.Received message) {
        handedOut++;
        if (holds()) {
            held.put(message.id(), message.incoming().failures());
        } else if (!message.settled()) {
            link.settle(List.of(message.id()), Accepted.getInstance());
        }
        return message.delivery();
    }

    /** Tops up the credit. While messages flow it waits until half the window is free, to send fewer flow frames. */
    private void replenish() {
        long window = !holds() ? UNHELD_AHEAD : watching ? ReadRequest.MAX_HELD : fetchAhead;
        long done = holds() ? sentAcks + acknowledged.size() + skipped : handedOut;
        long allowed = Math.min(mostWanted(), done + window);
        if (holds()) {
            allowed = Math.min(allowed, handedOut - held.size() + ReadRequest.MAX_HELD);
        }
        long granted = inbox.granted();
        if (allowed > granted && (granted <= handedOut || allowed - granted >= window / 2)) {
            flush();
            if (proofs.isEmpty() || proofs.getLast().acknowledged() < sentAcks) {
                proofs.add(new Proof(link.granted(), sentAcks));
            }
            link.addCredit(allowed - granted);
            confirmedRemovals();
        }
    }

    @Override
    public boolean exhausted() {
        return handedOut >= mostWanted() || (stopped && !inbox.hasArrived());
    }

    @Override
    public void fetchAhead(int most) {
        fetchAhead = most;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        if (held.remove((int) delivery.tag()) != null) {
            acknowledged.add((int) delivery.tag());
        }
    }

    @Override
    public void skip(Delivery delivery) {
        skipped++;
    }

    @Override
    public void flush() {
        if (!acknowledged.isEmpty()) {
            link.settle(acknowledged, Accepted.getInstance());
            sentAcks += acknowledged.size();
            acknowledged.clear();
        }
    }

    @Override
    public boolean stop() {
        if (!stopped) {
            stopped = true;
            link.drain(0);
        }
        return true;
    }

    @Override
    public void drainPrefetched(Consumer<Delivery> each) {
        stop();
        if (!held.isEmpty() || inbox.hasArrived()) {
            inbox.fetchEarlierReleased(held.size());
        }
        for (LinkInbox.Received rest; (rest = inbox.pollAsItCame(Duration.ZERO)) != null; ) {
            each.accept(handOut(rest));
        }
    }

    @Override
    public boolean removes() {
        return target.delivering != ReadTarget.Delivering.COPIES;
    }

    @Override
    public OptionalLong expected() {
        long most = Math.min(backlog, request.limit());
        return most == ReadRequest.UNLIMITED || request.mode().filtered()
                ? OptionalLong.empty()
                : OptionalLong.of(most);
    }

    @Override
    public AllowedAttempts attempts() {
        return target.attempts();
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        return holds() ? target.usedAttempts(delivery, held.getOrDefault((int) delivery.tag(), 0L)) : UsedAttempts.NONE;
    }

    /** Publishing to the topic again would give the message to its other subscribers too. */
    @Override
    public boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        return !request.options().has(DriverOption.DURABLE) && inbox.mayRepublish(delivery, usedAttempts);
    }

    @Override
    public OptionalLong waiting() {
        OptionalLong ready = target.ready();
        boolean hadCredit = link.granted() > link.received();
        link.drain(0);
        if (inbox.hasArrived()) {
            return OptionalLong.of(Math.max(1, ready.orElse(0)));
        }
        if (ready.isPresent()) {
            return holds() ? ready : OptionalLong.of(Math.max(0, ready.getAsLong() - handedOut));
        }
        return target.drainIsEvidence() ? OptionalLong.of(hadCredit ? 0 : 1) : ready;
    }

    @Override
    public OptionalLong otherConsumers() {
        return holds()
                ? target.consumers().stream().map(all -> Math.max(0, all - 1)).findFirst()
                : OptionalLong.of(0);
    }

    @Override
    public long confirmedRemovals() {
        while (!proofs.isEmpty() && link.received() > proofs.element().granted()) {
            provenAcks = proofs.remove().acknowledged();
        }
        return provenAcks;
    }

    @Override
    public void close() {
        try {
            flush();
            if (holds()) {
                drainPrefetched(unused -> {});
                link.settle(held.keySet(), Released.getInstance());
                link.settle(inbox.unreadable(), Released.getInstance());
            }
            link.detach();
            provenAcks = sentAcks;
            proofs.clear();
        } catch (Failure failure) {
            connection.close();
            if (sentAcks > confirmedRemovals()) {
                throw new UnreachableException(failure.getMessage(), failure);
            }
        } finally {
            broker.release(connection);
        }
        inbox.requireLastWhole();
    }
}
