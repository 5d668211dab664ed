package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Hands each frame that a connection reads to whoever waits for it: a message to its inbox, a receipt to its asker. */
final class FrameDispatcher {
    /** Told on the reading thread. */
    interface Asker {
        void answered(Frame answer);

        /** No answer will come. For the {@code culprit}, the server hung up on this very frame. */
        void failed(Failure why, boolean culprit);
    }

    private static final Duration GLANCE = Duration.ofMillis(5);

    private final Map<String, FrameBuffer> inboxes = new HashMap<>();
    private final Map<String, Asker> askers = new HashMap<>();

    /** For receipts that no thread waits for. */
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

    synchronized void expect(String receiptId, Asker asker) {
        if (ending == null) {
            askers.put(receiptId, asker);
        } else {
            asker.failed(ending, false);
        }
    }

    synchronized void note(String receiptId, Runnable onReceipt) {
        notes.put(receiptId, onReceipt);
    }

    synchronized void answer(String receiptId, Frame answer) {
        Asker asker = askers.remove(receiptId);
        if (asker != null) {
            asker.answered(answer);
        } else {
            requireNonNullElse(notes.remove(receiptId), () -> {}).run();
        }
    }

    /** Blocks while its reader is far behind, unless someone waits for an answer that is yet to be read. */
    void deliver(Frame message) throws InterruptedException {
        FrameBuffer inbox = inboxOf(message);
        if (inbox != null) {
            inbox.add(message);
            while (!isAsked() && !inbox.awaitRoom(GLANCE)) {
                heldBack = true;
            }
            heldBack = false;
        }
    }

    private synchronized boolean isAsked() {
        return !askers.isEmpty();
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

    /** The first reason counts. */
    void end(Failure why) {
        refuse(why, null, why);
    }

    /**
     * Ends with an ERROR frame. Its culprit is the frame that it names, or the only one that was unanswered.
     *
     * @param lost what listeners are told when the refusal was another's
     */
    synchronized void refuse(Failure why, @Nullable String receiptId, Failure lost) {
        if (ending != null) {
            return;
        }
        ending = askers.isEmpty() ? why : lost;
        askers.forEach((id, asker) -> asker.failed(
                why, !(why instanceof UnreachableException) && (id.equals(receiptId) || askers.size() == 1)));
        askers.clear();
        for (FrameBuffer inbox : inboxes.values()) {
            inbox.end(ending);
        }
    }

    synchronized boolean hasEnded() {
        return ending != null;
    }
}
