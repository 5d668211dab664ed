package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Consumes a queue with a prefetch, called the window here, that follows what the reader asks for. STOMP fixes the
 * window at SUBSCRIBE, and each ACK lets the server send one more message. To change the window, mqsh delays its ACKs
 * until the window is full and nothing is in transit, and then replaces the subscription. The last ACKs are delayed
 * too, so that taking N messages delivers no others.
 */
abstract class StompSubscription {
    private static final int MAX_WINDOW = 4096;
    private static final Duration MAX_DELAY = Duration.ofMillis(100);

    final StompClientConnection connection;
    final ReadRequest request;
    final Acknowledgements acknowledgements;

    /** Where the current window's messages arrive. */
    FrameBuffer inbox = new FrameBuffer();

    private final Frame subscribe;

    /** 0 if the window can be changed. */
    private final int fixedWindow;

    private int wanted = 1;
    private int window;
    private long delivered;
    private long lastDelivery = Long.MAX_VALUE;

    /**
     * For the current window: how many deliveries came before it, how many of its ACKs were sent, and how many of its
     * messages were skipped.
     */
    private long before;

    private long released;
    private long skipped;

    private Deadline sendBy = Deadline.after(MAX_DELAY);
    private Deadline quiet = Deadline.after(MAX_DELAY);

    /** @param subscribe without an id or a window */
    StompSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe, int fixedWindow) {
        this.connection = connection;
        this.request = request;
        this.subscribe = subscribe;
        this.fixedWindow = fixedWindow;
        this.window = Math.max(1, fixedWindow);
        this.acknowledgements = new Acknowledgements(connection, "client".equals(subscribe.header("ack")));
    }

    /** The server's own header for a window of so many messages. */
    abstract Map.Entry<String, String> windowHeader(int messages);

    /**
     * Sends every ACK without causing more deliveries, and subscribes again with this window. No message may be held.
     */
    abstract void replace(int messages);

    /** Enlarges the window while messages are held. */
    abstract void widen(int more);

    /**
     * Sends every ACK without causing more deliveries, and requeues the other messages at the least cost in delivery
     * attempts.
     */
    abstract void leave();

    /** Whether it must not prefetch beyond the count, because the server marks requeued messages as redelivered. */
    abstract boolean takesExactly();

    /** Returns when every message in transit has reached the inbox, as far as that can be known. */
    void halt() {
        connection.roundTrip();
    }

    /** Shrinks a window that the queue cannot fill, so that the ACKs which are delayed near the count can be sent. */
    void narrow() {
        halt();
        if (inbox.size() == 0) {
            replace(target());
        }
    }

    List<Frame> ackFrames(List<Acknowledgements.Handle> handles) {
        return acknowledgements.oneEach(handles);
    }

    /** Whether the receipt of an ACK shows that its message is gone for good. */
    boolean receiptConfirms() {
        return true;
    }

    void start() {
        connection.call(subscribing(window));
    }

    /** A SUBSCRIBE whose messages go to the inbox. */
    Frame subscribing(int messages) {
        Map<String, String> headers = new LinkedHashMap<>(subscribe.headers());
        Map.Entry<String, String> size = windowHeader(messages);
        String id = newId();
        headers.put("id", id);
        headers.put(size.getKey(), size.getValue());
        connection.arrivals.deliverTo(inbox, id);
        return new Frame(Command.SUBSCRIBE, headers, Frame.NO_BODY);
    }

    String newId() {
        return connection.newId();
    }

    @Nullable
    Frame next(Duration wait) {
        // What has arrived on a lost connection can no longer be acknowledged, and will be delivered again.
        inbox.requireOpen();
        if (isDrained()) {
            return null;
        }
        if (inbox.size() == 0) {
            adjust();
        }
        Frame frame = inbox.next(wait);
        if (frame != null) {
            acknowledgements.hold(++delivered, frame);
        }
        return frame;
    }

    final long delivered() {
        return delivered;
    }

    final int window() {
        return window;
    }

    /** How many consumers the server counts for it. */
    int consumers() {
        return 1;
    }

    final boolean hasDelivered() {
        return delivered > before;
    }

    /** The room that the window would have if every acknowledgement were sent. */
    final long roomOnceSent() {
        return Math.max(0, capacity() - acknowledgements.held() - inbox.size());
    }

    /** The most that a new window may bring. */
    final long stillWanted() {
        return isExact() ? request.limit() - delivered - inbox.size() : ReadRequest.MAX_HELD;
    }

    /** How many messages the server counts as this subscription's. */
    final long holding() {
        return (long) acknowledgements.held() + acknowledgements.skipped() + acknowledgements.unsent() + inbox.size();
    }

    final void want(int most) {
        wanted = most;
    }

    final void acknowledge(long tag) {
        if (acknowledgements.unsent() == 0) {
            sendBy = Deadline.after(MAX_DELAY);
        }
        acknowledgements.acknowledge(tag);
        if (acknowledgements.unsent() > window / 4 && !isStopped() && !needsChange()) {
            send(sendable());
        }
    }

    final void skip(long tag) {
        skipped += tag > before ? 1 : 0;
        if (acknowledgements.skip(tag) >= (fixedWindow > 0 ? fixedWindow : ReadRequest.MAX_HELD)) {
            throw request.heldTooMany();
        }
    }

    /**
     * Sends the due ACKs. Messages that are still held will be held for a while, so the window is enlarged to make up
     * for them.
     */
    final void flush() {
        int more = (int) Math.min(wanted - capacity(), isExact() ? unasked() : Long.MAX_VALUE);
        if (acknowledgements.held() > 0 && more > 0 && isChangeable() && isFull()) {
            widen(more);
        }
        adjust();
    }

    private void adjust() {
        if (isStopped() || !connection.isOpen()) {
            return;
        }
        boolean overdue = acknowledgements.unsent() > 0 && sendBy.passed();
        boolean settled = acknowledgements.held() == 0 && inbox.size() == 0;
        if (!needsChange()) {
            send(sendable());
        } else if (settled && isFull()) {
            replace(target());
        } else if (settled && overdue && limitBinds()) {
            narrow();
        } else if (overdue) {
            send(sendable());
        }
    }

    private boolean needsChange() {
        return isChangeable() && (capacity() < target() || target() < window / 4 || limitBinds());
    }

    private boolean isChangeable() {
        return fixedWindow == 0 && !isStopped() && (!isExact() || delivered < request.limit());
    }

    /**
     * The window to aim for. Near the count it is half of what remains, so that the ACKs of the first half need no
     * delay.
     */
    final int target() {
        int most = Math.min(wanted, MAX_WINDOW);
        return isExact() ? (int) Math.max(1, Math.min(most, stillWanted() / 2)) : most;
    }

    private long capacity() {
        return window - skipped + Math.max(0, acknowledgements.held() - (delivered - before));
    }

    private boolean isExact() {
        return takesExactly() && !request.mode().filtered() && request.limit() != ReadRequest.UNLIMITED;
    }

    /** How many more messages the server may be allowed to send. */
    private long unasked() {
        return Math.max(0, request.limit() - before - released - window);
    }

    /**
     * How many ACKs may be sent now. The very last message is never requested by an ACK, because a narrowed window
     * needs room for at least one, even if all requested messages arrive just then.
     */
    private int sendable() {
        long replyConnections = fixedWindow == 0 ? Math.max(0, unasked() - 1) : unasked();
        return (int) Math.min(acknowledgements.unsent(), isExact() ? replyConnections : Long.MAX_VALUE);
    }

    private boolean limitBinds() {
        return sendable() < acknowledgements.unsent();
    }

    /** Whether the server can send nothing more. */
    boolean isFull() {
        return delivered + inbox.size() - before - released >= window;
    }

    final void send(int count) {
        if (count == 0) {
            return;
        }
        quiet = Deadline.after(MAX_DELAY);
        List<Acknowledgements.Handle> handles = acknowledgements.take(count);
        for (Acknowledgements.Handle handle : handles) {
            released += handle.tag() > before ? 1 : 0;
        }
        List<Frame> frames = ackFrames(handles);
        if (receiptConfirms()) {
            acknowledgements.confirmBy(frames.get(frames.size() - 1));
        }
        frames.forEach(connection::send);
    }

    final void sendAll() {
        send(acknowledgements.unsent());
    }

    /** Resets the counters for a new subscription with this window. */
    void begin(int messages) {
        before = delivered + inbox.size();
        released = 0;
        skipped = 0;
        window = messages;
        quiet = Deadline.after(MAX_DELAY);
    }

    final void grow(int more) {
        window += more;
        quiet = Deadline.after(MAX_DELAY);
    }

    /** Waits briefly for messages in transit, on a server that may send them after a later receipt. */
    final void awaitStragglers() {
        while (!isFull() && !quiet.passed() && new Cancellation().sleep(MAX_DELAY.dividedBy(20))) {
            inbox.requireOpen();
        }
    }

    /** Sends the ACKs that may be sent now, and waits until the server has handled them. */
    final void catchUp() {
        if (!isStopped()) {
            send(sendable());
        }
        connection.roundTrip();
    }

    final void stop() {
        if (!isStopped()) {
            halt();
            lastDelivery = delivered + inbox.size();
        }
    }

    final boolean isStopped() {
        return lastDelivery != Long.MAX_VALUE;
    }

    final boolean isDrained() {
        return delivered >= lastDelivery;
    }

    final void close() {
        inbox.requireOpen();
        leave();
        connection.arrivals.forget(inbox);
        if (!acknowledgements.allConfirmed()) {
            connection.roundTrip();
        }
        connection.disconnect();
    }
}
