package mqsh.cli.driver.amqp1;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.Payload;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.publishing.ConfirmDeadline;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Cancellation;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.Property;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Publishes messages and collects the broker's outcomes, with many in flight and one link for each destination. */
final class Amqp1Publisher implements Publisher {
    private static final int WINDOW = 4096;
    private static final int MAX_LINKS = 64;
    private static final int PUSH_BYTES = 32 << 10;

    private record SenderLink(LinkDestination destination, ClientLink link, long maxBytes) {}

    private static final class Sent {
        final SenderLink sender;
        final Message message;
        volatile @Nullable DeliveryState outcome;

        Sent(SenderLink sender, Message message) {
            this.sender = sender;
            this.message = message;
        }
    }

    private final Amqp1Broker broker;
    private final LinkDestination.Finder destinations;
    private final PublishRequest request;
    private final Listener listener;
    private final Amqp1ClientConnection connection;
    private final OutgoingMessages messages;
    private final Map<Destination, SenderLink> senders = new HashMap<>();
    private final Map<Destination, LinkDestination> unattached = new HashMap<>();
    private final ConfirmWindow<Sent> window = new ConfirmWindow<>(WINDOW);
    private final ConfirmWindow.Collector<Sent> collector = this::collect;

    /** Messages that the broker has accepted, and whose arrival in their queue is still to be verified. */
    private final List<Sent> unverified = new ArrayList<>();

    /**
     * Sent messages by delivery id. The connection's lock guards this and the next two fields, which map delivery ids
     * to the window's numbers.
     */
    private final Map<Integer, Sent> unsettled = new HashMap<>();

    private int lastId;
    private long lastNumber;
    private long unpushedBytes;
    private @Nullable Destination lastDestination;
    private @Nullable SenderLink lastSender;
    private @Nullable String provenUser;

    Amqp1Publisher(Amqp1Broker broker, PublishRequest request, Listener listener) {
        this.broker = broker;
        this.destinations = broker.kind().destinations(request, this::flush);
        this.request = request;
        this.listener = listener;
        this.messages = new OutgoingMessages(broker.kind().mapping(), new LossGuard(broker.name(), request));
        this.connection = broker.borrow();
        connection.onDisposition(this::settled);
    }

    @Override
    public void expect(Destination to, long count) {
        (request.isDryRun() ? withoutLink(to) : senderTo(to).destination()).expect(count);
    }

    @Override
    public void check(Destination to, Message given) {
        LinkDestination destination = withoutLink(to);
        Message message = destination.admit(given);
        messages.encode(message);
        destination.requireAccepted(message);
    }

    /** A dry run attaches no link, because some brokers create the address that a link names. */
    private LinkDestination withoutLink(Destination to) {
        return unattached.computeIfAbsent(to, destinations::find);
    }

    @Override
    public void publish(Destination to, Message given) {
        SenderLink sender;
        Message message;
        Payload payload;
        try {
            sender = senderTo(to);
            message = sender.destination().admit(given);
            payload = messages.encode(message);
            if (sender.maxBytes() > 0 && payload.size() > sender.maxBytes()) {
                throw new RefusedException(broker.name() + " takes messages of at most " + sender.maxBytes()
                        + " bytes, and this one has " + payload.size());
            }
            if (window.isFull()) {
                flush(sender.destination().needsEvidence() ? this::isSettled : () -> !window.isFull());
            }
            awaitCredit(sender);
        } catch (InDoubtException failure) {
            throw failure;
        } catch (Failure failure) {
            flush();
            listener.refused(failure);
            return;
        }
        String user = message.properties().text(Property.USER_ID);
        if (user == null || user.equals(provenUser)) {
            send(sender, message, payload);
        } else {
            sendAlone(sender, message, payload, user);
        }
    }

    /** A broker refuses another's user id by ending the link, which would leave the whole window in doubt. */
    private void sendAlone(SenderLink sender, Message message, Payload payload, String user) {
        flush();
        Sent sent = send(sender, message, payload);
        flush();
        if (sent.outcome instanceof Accepted) {
            provenUser = user;
        }
    }

    private Sent send(SenderLink sender, Message message, Payload payload) {
        Sent sent = new Sent(sender, message);
        synchronized (connection) {
            lastNumber = window.add(sent, payload.size());
            lastId = sender.link().send(payload, false);
            unsettled.put(lastId, sent);
        }
        unpushedBytes += payload.size();
        if (unpushedBytes > PUSH_BYTES) {
            unpushedBytes = 0;
            connection.flush();
        }
        window.collect(collector);
        if (unverified.size() >= WINDOW) {
            flush();
        }
        return sent;
    }

    private SenderLink senderTo(Destination to) {
        if (lastSender != null && to.equals(lastDestination)) {
            return lastSender;
        }
        SenderLink sender = senders.get(to);
        if (sender == null) {
            if (senders.size() == MAX_LINKS) {
                flush();
                detachAll();
            }
            sender = attach(destinations.find(to));
            senders.put(to, sender);
        }
        lastDestination = to;
        lastSender = sender;
        return sender;
    }

    private SenderLink attach(LinkDestination destination) {
        // A refusal may end the session, and must leave nothing in doubt.
        flush();
        ClientLink link = connection.attach(ClientLink.sending(destination.target));
        try {
            UnsignedLong maxBytes = link.awaitAttached().getMaxMessageSize();
            link.onEnd(window::end);
            return new SenderLink(destination, link, maxBytes == null ? 0 : maxBytes.longValue());
        } catch (Failure refusal) {
            throw destination.explain(refusal);
        }
    }

    private void awaitCredit(SenderLink sender) {
        if (sender.link().awaitCredit(Duration.ZERO)) {
            return;
        }
        ConfirmDeadline deadline = new ConfirmDeadline(request);
        boolean asked = false;
        while (!sender.link().awaitCredit(Cancellation.SLICE)) {
            if (window.collect(collector)) {
                deadline.renew();
            } else if (deadline.passed()) {
                throw isSettled() ? noCredit(sender) : lost();
            } else if (!asked && isSettled()) {
                asked = true;
                sender.destination().requireRoom();
            }
        }
    }

    /**
     * The error for a link that got no credit in time. A second attach tells a refusing broker from an unreachable one.
     */
    private Failure noCredit(SenderLink sender) {
        ClientLink probe = connection.attach(ClientLink.sending(sender.destination().target));
        probe.awaitAttached();
        probe.detach();
        return new RefusedException(broker.name()
                + " takes no messages, as when it is short of memory or disk, or the destination is full");
    }

    /** Records the outcomes in a disposition. It runs on the connection's reader thread. */
    private void settled(Disposition disposition) {
        DeliveryState state = disposition.getState();
        if (!disposition.getSettled() && !(state instanceof org.apache.qpid.protonj2.types.messaging.Outcome)) {
            return;
        }
        int first = (int) disposition.getFirst();
        int last = disposition.hasLast() ? (int) disposition.getLast() : first;
        for (int behind = Math.min(WINDOW, lastId - first); behind >= Math.max(0, lastId - last); behind--) {
            Sent sent = unsettled.remove(lastId - behind);
            if (sent != null) {
                sent.outcome = state;
                window.settle(lastNumber - behind, false, state instanceof Accepted);
            }
        }
    }

    private void collect(Sent sent, boolean accepted) {
        LinkDestination destination = sent.sender.destination();
        if (accepted && destination.needsEvidence()) {
            unverified.add(sent);
            return;
        }
        verify();
        Failure why = accepted ? null : refusal(sent);
        if (why == null) {
            listener.accepted();
        } else {
            listener.refused(why);
        }
    }

    private @Nullable Failure refusal(Sent sent) {
        DeliveryState outcome = sent.outcome;
        if (outcome instanceof Released) {
            return sent.sender.destination().released(sent.message);
        }
        if (outcome == null) {
            return new InDoubtException(broker.name() + " settled the message without saying whether it has it");
        }
        ErrorCondition error = outcome instanceof Rejected rejected ? rejected.getError() : null;
        return new RefusedException(
                Amqp1Errors.of(error, broker.name(), "rejected the message").getMessage());
    }

    private void verify() {
        if (unverified.isEmpty()) {
            return;
        }
        List<Sent> due = List.copyOf(unverified);
        unverified.clear();
        try {
            due.stream()
                    .collect(Collectors.groupingBy(
                            sent -> sent.sender.destination(),
                            Collectors.mapping(sent -> sent.message, Collectors.toList())))
                    .forEach(LinkDestination::verify);
        } catch (RefusedException missing) {
            throw missing;
        } catch (Failure failure) {
            throw new InDoubtException(failure.getMessage(), failure);
        }
        due.forEach(sent -> listener.accepted());
    }

    @Override
    public boolean carriesFields(String protocol, FieldTable fields) {
        return protocol.equals(Mapping.PROTOCOL);
    }

    @Override
    public void push() {
        unpushedBytes = 0;
        connection.flush();
        if (lastSender != null && lastSender.destination().needsEvidence()) {
            flush();
        }
    }

    @Override
    public void flush() {
        flush(this::isSettled);
    }

    private boolean isSettled() {
        return window.outstanding() == 0;
    }

    private void flush(BooleanSupplier done) {
        if (!isSettled()) {
            unpushedBytes = 0;
            connection.flush();
            if (window.await(done, collector, request) != ConfirmWindow.Wait.DONE) {
                throw lost();
            }
        }
        verify();
    }

    private Failure lost() {
        Failure why = senders.values().stream()
                .flatMap(sender -> Stream.ofNullable(sender.link().failure()))
                .findFirst()
                .orElse(new UnreachableException(broker.name() + " did not confirm in time"));
        connection.cut();
        boolean explained = !(why instanceof UnreachableException) && window.outstanding() == 1;
        return explained ? why : new InDoubtException(why.getMessage(), why);
    }

    private void detachAll() {
        List<SenderLink> open = List.copyOf(senders.values());
        senders.clear();
        lastSender = null;
        open.forEach(sender -> sender.link().detach());
    }

    @Override
    public void close() {
        try {
            if (!isSettled()) {
                connection.cut();
            }
            detachAll();
        } catch (Failure failure) {
            connection.close();
        } finally {
            broker.release(connection);
        }
    }
}
