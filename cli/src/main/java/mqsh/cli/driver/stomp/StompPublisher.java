package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Durations;
import mqsh.model.Message;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages and waits for their receipts, with many outstanding at once. If the server gives no receipts, it sends
 * a WebSocket ping after the messages instead.
 */
final class StompPublisher implements Publisher {
    private static final int WINDOW_MESSAGES = 2000;

    /** One unconfirmed message. The connection's reading thread records its outcome. */
    private final class Sent implements FrameDispatcher.ReceiptListener {
        final StompRoute route;

        /** Whether the queue's enqueue counter must rise for this message. */
        final boolean counts;

        long number;
        volatile @Nullable Failure refusal;

        Sent(StompRoute route, boolean counts) {
            this.route = route;
            this.counts = counts;
        }

        @Override
        public void answered(Frame receipt) {
            Destination to = route.destination();
            if ("false".equals(receipt.header("routed")) && !(to instanceof Destination.Topic)) {
                refusal = to instanceof Destination.Queue
                        ? broker.missingQueue(to.name())
                        : new NotFoundException("nobody receives what is sent to " + to + " on " + broker.name());
            }
            window.settle(number, false, refusal == null);
        }

        @Override
        public void failed(Failure why, boolean causedError) {
            if (causedError) {
                refusal = why;
                closedAtOurFrame = true;
                window.settle(number, false, false);
            }
            ending = why;
        }
    }

    private final StompBroker broker;
    private final PublishRequest request;
    private final Listener listener;
    private final LossGuard losses;
    private final Map<Destination, StompRoute> routes = new HashMap<>();
    private final ConfirmWindow<Sent> window = new ConfirmWindow<>(WINDOW_MESSAGES);
    private final List<Sent> unpinged = new ArrayList<>();
    private final List<Sent> settled = new ArrayList<>();

    private @Nullable StompClientConnection connection;
    private @Nullable FrameMapping mapping;
    private volatile @Nullable Failure ending;
    private volatile boolean closedAtOurFrame;
    private boolean anyAnswered;
    private long lastSent;

    StompPublisher(StompBroker broker, PublishRequest request, Listener listener) {
        this.broker = broker;
        this.request = request;
        this.listener = listener;
        this.losses = new LossGuard(broker.name(), request);
        this.connection = broker.replyConnections.remove(Thread.currentThread());
    }

    @Override
    public void expect(Destination to, long messages) {
        route(to).admission().expect(messages);
    }

    @Override
    public void publish(Destination to, Message message) {
        StompRoute route;
        Frame frame;
        try {
            route = route(to);
            frame = admit(route, message);
        } catch (Failure failure) {
            flush();
            listener.refused(failure);
            return;
        }
        Sent sent = new Sent(route, route.arrivals() != null && EnqueueCount.shows(message));
        sent.number = window.add(sent, message.body().length);
        StompClientConnection open = requireNonNull(connection);
        if (route.receipts()) {
            open.askReceipt(frame, sent);
        } else {
            unpinged.add(sent);
        }
        lastSent = open.publish(frame);
        // The first message is sent alone. If the server refuses all of them, none is then left in doubt.
        if (!anyAnswered || window.isFull()) {
            flush();
        }
    }

    @Override
    public void check(Destination to, Message message) {
        admit(route(to), message);
    }

    /** Returns the message's SEND frame. Fails for a message that must not be sent. */
    private Frame admit(StompRoute route, Message message) {
        route.admission().admit(message);
        if (!connection().carries(message.body())) {
            throw broker.cannot("take a body that is not UTF-8 over SockJS without a WebSocket");
        }
        return mapping().frame(message, route, connection().version(), request, losses);
    }

    @Override
    public void flush() {
        if (window.outstanding() == 0) {
            return;
        }
        StompClientConnection open = requireNonNull(connection);
        ping(open);
        // By the time hasEnded() is true, every message has been told its outcome.
        ConfirmWindow.Wait outcome = window.await(
                () -> window.outstanding() == 0 || open.arrivals.hasEnded(),
                (sent, kept) -> settled.add(sent),
                request);
        window.collect((sent, kept) -> settled.add(sent));
        if (closedAtOurFrame && broker.dialect().stopsAtRefusal()) {
            refuseTheRest();
        }
        if (window.outstanding() > 0) {
            open.drop();
        }
        report();
        if (window.outstanding() > 0) {
            throw inDoubt(outcome);
        }
    }

    private void refuseTheRest() {
        window.settle(Long.MAX_VALUE - 1, true, false);
        window.collect((sent, kept) -> {
            sent.refusal = requireNonNull(ending);
            settled.add(sent);
        });
    }

    private void ping(StompClientConnection open) {
        if (unpinged.isEmpty()) {
            return;
        }
        List<Sent> before = List.copyOf(unpinged);
        unpinged.clear();
        open.ping(new FrameDispatcher.ReceiptListener() {
            @Override
            public void answered(Frame pong) {
                before.forEach(sent -> sent.answered(pong));
            }

            @Override
            public void failed(Failure why, boolean causedError) {
                before.get(0).failed(why, causedError && before.size() == 1);
            }
        });
    }

    private void report() {
        List<Sent> batch = List.copyOf(settled);
        settled.clear();
        anyAnswered |= !batch.isEmpty();
        requireArrived(batch);
        for (Sent sent : batch) {
            Failure refusal = sent.refusal;
            if (refusal == null) {
                listener.accepted();
            } else {
                listener.refused(refusal);
            }
        }
    }

    /** Checks the queues' enqueue counters. If that fails, the whole batch stays in doubt. */
    private static void requireArrived(List<Sent> batch) {
        Map<EnqueueCount, Long> confirmed = new HashMap<>();
        for (Sent sent : batch) {
            if (sent.counts && sent.refusal == null) {
                confirmed.merge(sent.route.arrivals(), 1L, Long::sum);
            }
        }
        try {
            confirmed.forEach(EnqueueCount::requireRisen);
        } catch (Failure failure) {
            throw doubtful(failure);
        }
    }

    private Failure inDoubt(ConfirmWindow.Wait outcome) {
        if (outcome != ConfirmWindow.Wait.TIMED_OUT) {
            return doubtful(requireNonNull(ending));
        }
        return new InDoubtException(
                request.cancellation().isCancelled()
                        ? "interrupted before " + broker.name() + " had answered"
                        : broker.name() + " did not answer within " + Durations.format(request.confirmTimeout()));
    }

    private static Failure doubtful(Failure why) {
        return why instanceof UnreachableException ? new InDoubtException(why.getMessage(), why) : why;
    }

    @Override
    public boolean confirmed() {
        return routes.values().stream().allMatch(StompRoute::confirms);
    }

    @Override
    public Optional<String> lastMessageId() {
        return connection == null ? Optional.empty() : broker.dialect().messageId(connection, lastSent);
    }

    @Override
    public void close() {}

    private StompRoute route(Destination to) {
        StompRoute route = routes.get(to);
        if (route == null) {
            route = broker.dialect().route(to, request, this::flush);
            routes.put(to, route);
        }
        return route;
    }

    private FrameMapping mapping() {
        mapping = mapping == null ? broker.dialect().mapping() : mapping;
        return mapping;
    }

    private StompClientConnection connection() {
        if (connection == null || (!connection.isOpen() && window.outstanding() == 0)) {
            connection = broker.connections.session();
            closedAtOurFrame = false;
        }
        return connection;
    }
}
