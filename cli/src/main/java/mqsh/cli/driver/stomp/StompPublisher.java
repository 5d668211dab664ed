package mqsh.cli.driver.stomp;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Losses;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Sends with a window of receipts. Where none will come, it asks for none, and follows its messages with a ping. */
final class StompPublisher implements Publisher {
    private static final int WINDOW_MESSAGES = 2000;
    private static final int WINDOW_BYTES = 4 << 20;

    private static final class Sent {
        final Route route;
        final int bytes;
        boolean answered;
        boolean routed = true;

        Sent(Route route, int bytes) {
            this.route = route;
            this.bytes = bytes;
        }
    }

    private final StompBroker broker;
    private final PublishRequest request;
    private final Listener listener;
    private final Losses losses;
    private final @Nullable StompLink borrowed;
    private final Map<Destination, Route> routes = new HashMap<>();
    /** By receipt id, oldest first. */
    private final Map<String, Sent> outstanding = new LinkedHashMap<>();

    private @Nullable StompLink link;
    private long outstandingBytes;
    private long unreceipted;
    private boolean anyAnswered;

    StompPublisher(StompBroker broker, PublishRequest request, Listener listener) {
        this.broker = broker;
        this.request = request;
        this.listener = listener;
        this.losses = new Losses(broker.name(), request);
        StompLink asking = broker.asking.remove(Thread.currentThread());
        this.borrowed = asking != null && asking.isOpen() ? asking : null;
        this.link = borrowed;
    }

    @Override
    public void expect(Destination to, long messages) {
        route(to);
    }

    @Override
    public void publish(Destination to, Message message) {
        Route route;
        Frame frame;
        try {
            route = route(to);
            if (!link().isOpen() && outstanding.isEmpty()) {
                link = broker.takeLink();
            }
            if (broker.endpoint.carriesOnlyText(broker.dialect()) && Utf8.decodeOrNull(message.body()) == null) {
                throw broker.cannot("take a body that is not UTF-8 over a WebSocket. Use stomp:// or activemq://");
            }
            frame = Translation.frame(message, route.path(), broker.dialect(), link().version(), losses);
        } catch (Failure failure) {
            flush();
            listener.refused(failure);
            return;
        }
        broker.dialect().addRoutingType(frame.headers(), "destination-type", route.destination());

        String id = route.receipts() ? link().withReceipt(frame) : "unreceipted " + ++unreceipted;
        Sent sent = new Sent(route, link().send(frame));
        outstanding.put(id, sent);
        outstandingBytes += sent.bytes;
        // The first goes alone, so that a refusal of them all leaves none in doubt.
        if (!anyAnswered || outstanding.size() >= WINDOW_MESSAGES || outstandingBytes >= WINDOW_BYTES) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (outstanding.values().stream().anyMatch(sent -> !sent.route.receipts())) {
            link().ping();
        }
        Deadline deadline = Deadline.after(request.confirmTimeout());
        while (!outstanding.isEmpty()) {
            Frame answer = nextAnswer();
            if (answer != null) {
                deadline = Deadline.after(request.confirmTimeout());
                answered(answer);
            } else if (deadline.passed()) {
                throw inDoubt(broker.name() + " did not answer within " + Durations.format(request.confirmTimeout()));
            } else if (request.cancellation().isCancelled()) {
                throw inDoubt("interrupted before " + broker.name() + " had answered");
            }
        }
    }

    @Override
    public boolean confirmed() {
        return routes.values().stream().allMatch(Route::confirms);
    }

    @Override
    public void close() {
        if (link != null && !outstanding.isEmpty()) {
            link.drop();
        } else if (link != null && borrowed == null) {
            broker.giveBack(link);
        }
        link = null;
    }

    private @Nullable Frame nextAnswer() {
        try {
            return link().arrivals.nextAnswer(Cancellation.SLICE);
        } catch (Failure ending) {
            throw ending.is(ExitCode.UNREACHABLE) ? inDoubt(ending.getMessage()) : ending;
        }
    }

    private void answered(Frame answer) {
        String id = answer.header(Frame.RECEIPT_ID, "");
        if (answer.command() == Command.ERROR) {
            refused(ServerErrors.failure(answer, broker.name()), id);
            return;
        }
        Sent named = outstanding.get(id);
        if (named != null) {
            named.answered = true;
            named.routed = !"false".equals(answer.header("routed"));
        } else if (id.equals(StompLink.PONG)) {
            outstanding.values().forEach(sent -> sent.answered |= !sent.route.receipts());
        }
        for (Iterator<Sent> oldest = outstanding.values().iterator(); oldest.hasNext(); ) {
            Sent sent = oldest.next();
            if (!sent.answered) {
                return;
            }
            oldest.remove();
            report(sent);
        }
    }

    private void report(Sent sent) {
        outstandingBytes -= sent.bytes;
        anyAnswered = true;
        Destination to = sent.route.destination();
        if (sent.routed || to instanceof Destination.Topic) {
            listener.accepted();
        } else if (to instanceof Destination.Queue) {
            listener.refused(broker.missingQueue(to.name()));
        } else {
            listener.refused(Failure.notFound("nobody receives what is sent to " + to + " on " + broker.name()));
        }
    }

    /** The server has hung up. Only the oldest message is known to be the culprit, and only if it is named or alone. */
    private void refused(Failure why, String receiptId) {
        String oldest = outstanding.keySet().iterator().next();
        if (!why.is(ExitCode.UNREACHABLE) && (outstanding.size() == 1 || oldest.equals(receiptId))) {
            outstanding.remove(oldest);
            listener.refused(why);
        }
    }

    private Failure inDoubt(String reason) {
        link().drop();
        return new Failure(ExitCode.IN_DOUBT, reason);
    }

    private Route route(Destination to) {
        return routes.computeIfAbsent(to, unused -> Route.plan(broker, to, request));
    }

    private StompLink link() {
        if (link == null) {
            link = broker.takeLink();
        }
        return link;
    }
}
