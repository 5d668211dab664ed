package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Cancellation;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/**
 * RabbitMQ holds back a quorum queue's acknowledgements while 32 are under way, and forgets them when the connection closes.
 * So a run of messages is acknowledged, or put back, by one cumulative frame.
 *
 * <p>A frame names a subscription, a session and a delivery tag. The tag picks the message, and the subscription, which must
 * exist, says only whether the frame is cumulative. A placeholder, subscribed to nothing, serves for single messages.
 */
final class RabbitMqSubscription extends ReplacingSubscription {
    /** The pseudo-queue for direct replies. Subscribing to it creates nothing and brings nothing. */
    private static final String NOWHERE = Paths.EXISTING_QUEUE + "amq.rabbitmq.reply-to";

    private static final String LAST_WORDS = "leaving";
    private static final String EVERY_MESSAGE = "@@all@@0";
    private static final int AT_ONCE = 12;
    private static final Duration BACKLOG_OF_RETURNS = Duration.ofMillis(500);

    private final boolean nackIsFree;
    private final boolean classic;

    /** The last delivery of each earlier window. */
    private final NavigableSet<Long> windowEnds = new TreeSet<>();

    private @Nullable String placeholder;
    private boolean leaving;
    private long singleAcks;

    /** @param classic the queue is known to be one, so that a receipt shows that it has an acknowledgement */
    RabbitMqSubscription(
            StompLink link,
            ReadRequest request,
            Frame subscribe,
            int fixedWindow,
            boolean nackIsFree,
            boolean classic) {
        super(link, request, subscribe, fixedWindow);
        this.nackIsFree = nackIsFree;
        this.classic = classic;
    }

    @Override
    Frame subscribing(int messages) {
        Frame frame = super.subscribing(messages);
        frame.headers().put("ack", "client");
        return frame;
    }

    @Override
    void begin(int messages) {
        windowEnds.add(delivered() + inbox.size());
        super.begin(messages);
    }

    /** A message that was already on its way is passed on only while its id exists, so that becomes the placeholder's. */
    @Override
    Frame[] ending(String id) {
        List<Frame> frames = new ArrayList<>();
        if (placeholder != null) {
            frames.add(Frame.of(Command.UNSUBSCRIBE, "id", placeholder));
        }
        frames.add(Frame.of(Command.UNSUBSCRIBE, "id", id));
        frames.add(toNowhere(id));
        return frames.toArray(Frame[]::new);
    }

    private Frame toNowhere(String id) {
        placeholder = id;
        return Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, NOWHERE);
    }

    @Override
    List<Frame> ackFrames(List<Acknowledgements.Handle> handles) {
        long firstLeft = acknowledgements.firstUnremoved();
        List<Frame> frames = new ArrayList<>();
        handles.stream()
                .filter(handle -> handle.tag() < firstLeft)
                .max(Comparator.comparingLong(Acknowledgements.Handle::tag))
                .ifPresent(last -> frames.add(frame(Command.ACK, current(), last.id())));
        for (Acknowledgements.Handle handle : handles) {
            if (handle.tag() > firstLeft) {
                if (placeholder == null) {
                    link.send(toNowhere(newId()));
                }
                frames.add(frame(Command.ACK, requireNonNull(placeholder), handle.id()));
                singleAcks++;
            }
        }
        if (leaving && frames.size() <= AT_ONCE) {
            frames.forEach(frame -> frame.headers().put("transaction", LAST_WORDS));
        }
        return frames;
    }

    private Frame frame(Command command, String subscription, String id) {
        String spelled = "T_" + subscription + id.substring(id.indexOf("@@"));
        return acknowledgements.frame(command, new Acknowledgements.Handle(0, spelled, subscription));
    }

    @Override
    boolean receiptConfirms() {
        return classic && !leaving;
    }

    @Override
    void halt() {
        super.halt();
        awaitStragglers();
    }

    /** A transaction lets the last frames be given while their subscription exists, and take effect after its end. */
    @Override
    void leave() {
        leaving = true;
        link.send(Frame.of(Command.BEGIN, "transaction", LAST_WORDS));
        sendAll();
        List<String> returns = nackIsFree && !classic ? returns() : List.of();
        for (String id : returns) {
            Frame nack = frame(Command.NACK, current(), id);
            nack.headers().putAll(Map.of("requeue", "true", "transaction", LAST_WORDS));
            link.send(nack);
        }
        link.call(ending(current()));
        link.arrivals.forget(inbox);
        link.call(Frame.of(Command.COMMIT, "transaction", LAST_WORDS));
        // Returns also wait behind single acknowledgements that are still under way.
        if (!returns.isEmpty() && returns.size() + singleAcks > AT_ONCE) {
            new Cancellation().sleep(BACKLOG_OF_RETURNS);
        }
        // The channel itself answers this one, and so has passed on all that came before.
        link.call(Frame.of(Command.UNSUBSCRIBE, "id", current()));
        acknowledgements.confirmAll();
    }

    /** One for each window's messages, which keeps their order. */
    private List<String> returns() {
        Map<Long, String> lastOfWindow = new LinkedHashMap<>();
        for (Acknowledgements.Handle left : acknowledgements.left()) {
            Long end = windowEnds.ceiling(left.tag());
            if (end != null) {
                lastOfWindow.put(end, left.id());
            }
        }
        return Stream.concat(lastOfWindow.values().stream(), Stream.of(EVERY_MESSAGE))
                .toList();
    }
}
