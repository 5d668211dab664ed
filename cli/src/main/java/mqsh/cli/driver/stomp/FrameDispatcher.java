package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Passes each frame that a connection reads to whoever waits for it: a MESSAGE to its subscription's buffer, and a
 * RECEIPT to its {@link ReceiptListener}.
 */
final class FrameDispatcher {
    /** Waits for the answer to one frame. Its methods are called on the connection's reading thread. */
    interface ReceiptListener {
        void answered(Frame answer);

        /** No answer will come. {@code culprit} is true if the server closed the connection because of this frame. */
        void failed(Failure why, boolean causedError);
    }

    private static final Duration POLL_INTERVAL = Duration.ofMillis(5);

    private final Map<String, FrameBuffer> inboxes = new HashMap<>();
    private final Map<String, ReceiptListener> receiptListeners = new HashMap<>();

    /** Actions for the receipts that no thread waits for. */
    private final Map<String, Runnable> notes = new HashMap<>();

    private volatile boolean heldBack;
    private volatile @Nullable Failure ending;

    synchronized void deliverTo(FrameBuffer inbox, String subscription) {
        inboxes.put(subscription, inbox);
        if (ending != null) {
            inbox.end(ending);
        }
    }

    synchronized void forget(FrameBuffer inbox) {
        inboxes.values().removeIf(inbox::equals);
        inbox.close();
    }

    synchronized void expect(String receiptId, ReceiptListener listener) {
        if (ending == null) {
            receiptListeners.put(receiptId, listener);
        } else {
            listener.failed(ending, false);
        }
    }

    synchronized void note(String receiptId, Runnable onReceipt) {
        notes.put(receiptId, onReceipt);
    }

    synchronized void answer(String receiptId, Frame answer) {
        ReceiptListener listener = receiptListeners.remove(receiptId);
        if (listener != null) {
            listener.answered(answer);
        } else {
            requireNonNullElse(notes.remove(receiptId), () -> {}).run();
        }
    }

    /**
     * Blocks while the subscription's buffer is full, unless a receipt is awaited, which may be behind this message.
     */
    void deliver(Frame message) throws InterruptedException {
        FrameBuffer inbox = inboxOf(message);
        if (inbox != null) {
            inbox.add(message);
            while (!isReceiptAwaited() && !inbox.awaitRoom(POLL_INTERVAL)) {
                heldBack = true;
            }
            heldBack = false;
        }
    }

    private synchronized boolean isReceiptAwaited() {
        return !receiptListeners.isEmpty();
    }

    /** STOMP 1.0 need not name the subscription. */
    private synchronized @Nullable FrameBuffer inboxOf(Frame message) {
        String subscription = message.header("subscription");
        if (subscription != null) {
            return inboxes.get(subscription);
        }
        return inboxes.size() == 1
                ? inboxes.values().iterator().next()
                : inboxes.get(message.header(Frame.DESTINATION, ""));
    }

    boolean isHeldBack() {
        return heldBack;
    }

    @Nullable
    Failure ending() {
        return ending;
    }

    /** Fails all that wait. If it is called twice, the first reason is kept. */
    void end(Failure why) {
        refuse(why, null, why);
    }

    /**
     * Fails all that wait, after an ERROR frame. The refused frame is the one that the ERROR names, or else the only
     * unanswered one.
     *
     * @param lost what subscribers are told if the refused frame was not theirs
     */
    synchronized void refuse(Failure why, @Nullable String receiptId, Failure lost) {
        if (ending != null) {
            return;
        }
        ending = receiptListeners.isEmpty() ? why : lost;
        receiptListeners.forEach((id, listener) -> listener.failed(
                why, !(why instanceof UnreachableException) && (id.equals(receiptId) || receiptListeners.size() == 1)));
        receiptListeners.clear();
        for (FrameBuffer inbox : inboxes.values()) {
            inbox.end(ending);
        }
    }

    synchronized boolean hasEnded() {
        return ending != null;
    }
}
