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
 * RabbitMQ buffers a quorum queue's acknowledgements while 32 are in progress, and discards the buffer when the
 * connection closes. So consecutive messages are acknowledged, or requeued, with one cumulative frame.
 *
 * <p>The id in an ACK has three parts: a subscription, a session and a delivery tag. Only the tag picks the message. The
 * subscription must exist, and its mode decides whether the ACK is cumulative. So to acknowledge a single message, mqsh names a
 * placeholder subscription that receives nothing.
 */
final class RabbitMqSubscription extends ReplacingSubscription {
    /** The pseudo-queue for direct replies. Subscribing to it creates nothing and brings nothing. */
    private static final String NOWHERE = Paths.EXISTING_QUEUE + "amq.rabbitmq.reply-to";

    private static final String CLOSING_TRANSACTION = "leaving";
    private static final String EVERY_MESSAGE = "@@all@@0";
    private static final int AT_ONCE = 12;
    private static final Duration REQUEUE_DELAY = Duration.ofMillis(500);

    private final boolean nackIsFree;
    private final boolean classic;

    /** The tag of the last delivery to each earlier subscription. */
    private final NavigableSet<Long> windowEnds = new TreeSet<>();

    private @Nullable String placeholder;
    private boolean leaving;
    private long singleAcks;

    /** @param classic the queue is known to be classic, so a receipt proves that the queue has the acknowledgement */
    RabbitMqSubscription(
            StompClientConnection connection,
            ReadRequest request,
            Frame subscribe,
            int fixedWindow,
            boolean nackIsFree,
            boolean classic) {
        super(connection, request, subscribe, fixedWindow);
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

    /**
     * RabbitMQ forwards a message in transit only while its subscription id exists, so the id is reused for the
     * placeholder.
     */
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
                    connection.send(toNowhere(newId()));
                }
                frames.add(frame(Command.ACK, requireNonNull(placeholder), handle.id()));
                singleAcks++;
            }
        }
        if (leaving && frames.size() <= AT_ONCE) {
            frames.forEach(frame -> frame.headers().put("transaction", CLOSING_TRANSACTION));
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

    /**
     * Uses a transaction: the last ACKs and NACKs must be sent while their subscription exists, but must take effect
     * only after it has ended, or they would bring more messages.
     */
    @Override
    void leave() {
        leaving = true;
        connection.send(Frame.of(Command.BEGIN, "transaction", CLOSING_TRANSACTION));
        sendAll();
        List<String> returns = nackIsFree && !classic ? returns() : List.of();
        for (String id : returns) {
            Frame nack = frame(Command.NACK, current(), id);
            nack.headers().putAll(Map.of("requeue", "true", "transaction", CLOSING_TRANSACTION));
            connection.send(nack);
        }
        connection.call(ending(current()));
        connection.arrivals.forget(inbox);
        connection.call(Frame.of(Command.COMMIT, "transaction", CLOSING_TRANSACTION));
        // RabbitMQ buffers the NACKs behind single ACKs that are still in progress, and nothing shows when they are
        // done.
        if (!returns.isEmpty() && returns.size() + singleAcks > AT_ONCE) {
            new Cancellation().sleep(REQUEUE_DELAY);
        }
        // The AMQP channel answers this frame, which shows that it has passed on all the earlier ones.
        connection.call(Frame.of(Command.UNSUBSCRIBE, "id", current()));
        acknowledgements.confirmAll();
    }

    /** The ids to NACK: the last message of each subscription. One cumulative NACK for each keeps the order. */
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
