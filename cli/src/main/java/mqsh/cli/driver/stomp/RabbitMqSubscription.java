package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/** On RabbitMQ a subscription's messages stay held after it has ended, so a new window can simply take its place. */
class RabbitMqSubscription extends Subscription {
    /** The pseudo-queue for direct replies. Subscribing to it creates nothing and brings nothing. */
    private static final String NOWHERE = Paths.EXISTING_QUEUE + "amq.rabbitmq.reply-to";

    /** In the id of each of its subscriptions, and so in their consumer tags. */
    final String mark = "mqsh-" + Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final boolean nackIsFree;
    private int made;
    private String newest = "";
    private String current = "";
    private @Nullable String placeholder;

    RabbitMqSubscription(StompLink link, ReadRequest request, Frame subscribe, int fixedWindow, boolean nackIsFree) {
        super(link, request, subscribe, fixedWindow);
        this.nackIsFree = nackIsFree;
    }

    @Override
    final Map.Entry<String, String> windowHeader(int messages) {
        return Map.entry("prefetch-count", String.valueOf(messages));
    }

    @Override
    final String newId() {
        newest = mark + "-" + ++made;
        return newest;
    }

    @Override
    final void start() {
        super.start();
        current = newest;
    }

    @Override
    final boolean takesExactly() {
        return true;
    }

    /** The new one comes first, so that an auto-delete queue is never without a consumer. */
    @Override
    final void replace(int messages) {
        link.send(subscribing(messages));
        link.send(ending(current));
        current = newest;
        begin(messages);
        sendAll();
    }

    @Override
    final void widen(int more) {
        replace((int) Math.min(ReadRequest.MAX_HELD, more + roomOnceSent()));
    }

    /**
     * RabbitMQ passes on a message that was already on its way, and takes an ACK, only while some subscription has that id.
     * So the id lives on in a subscription to nothing, of which a connection may have one.
     */
    Frame[] ending(String id) {
        List<Frame> frames = new ArrayList<>();
        if (placeholder != null) {
            frames.add(Frame.of(Command.UNSUBSCRIBE, "id", placeholder));
        }
        frames.add(Frame.of(Command.UNSUBSCRIBE, "id", id));
        frames.add(Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, NOWHERE));
        placeholder = id;
        return frames.toArray(Frame[]::new);
    }

    /** An id is a consumer tag, the session and a number, and only the number picks the message. */
    @Override
    Acknowledgements.Handle spelled(Acknowledgements.Handle handle) {
        String id = handle.id();
        return new Acknowledgements.Handle(handle.tag(), "T_" + current + id.substring(id.indexOf("@@")), current);
    }

    @Override
    final void halt() {
        link.call(ending(current));
        super.halt();
    }

    /** It takes a second, last-ranking subscription through the queue itself, behind whatever that still has to hand out. */
    final boolean isIdleAfterAskingTheQueue() {
        if (isFull() || inbox.size() > 0) {
            return false;
        }
        Frame second = subscribing(1);
        second.headers().put("x-priority", "-1");
        link.call(second);
        link.call(ending(newest));
        link.roundTrip();
        return inbox.size() == 0;
    }

    @Override
    final void leave() {
        stop();
        sendAll();
        if (nackIsFree) {
            while (next(Duration.ZERO) != null) {
                // Each is now held, and so among those that are left.
            }
            for (Acknowledgements.Handle left : acknowledgements.left()) {
                Frame nack = acknowledgements.frame(Command.NACK, spelled(left));
                nack.headers().put("requeue", "true");
                link.send(nack);
            }
        }
    }
}
