package mqsh.amqp1;

import java.util.ArrayDeque;
import mqsh.model.FieldWriter;
import org.apache.qpid.protonj2.types.DeliveryTag;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A session's windows and numbering. It cuts messages into frames, and holds them back while the peer's window is
 * closed. Numbers are serial, so they wrap around.
 */
public final class SessionFlow {
    /** The session window is as large as possible, because link credit already paces a sender. */
    private static final int WINDOW = Integer.MAX_VALUE;

    /** Enough for the frame's prefix and any transfer that this writes. */
    private static final int TRANSFER_OVERHEAD_BYTES = 64;

    /** Where frames go. */
    public interface Output {
        FieldWriter buffer();

        /**
         * Writes a part of a body, which may be shared and not copied. All parts of a body come in order, within one
         * call of the session.
         */
        void body(byte[] body, int from, int to);
    }

    /** A message, or an action that must not overtake those before it. */
    private static final class Pending {
        final long handle;
        final @Nullable Runnable action;
        Payload payload = EMPTY;
        boolean settled;
        int id;
        int sent;

        Pending(long handle, @Nullable Runnable action) {
            this.handle = handle;
            this.action = action;
        }
    }

    private static final Payload EMPTY = Payload.of(Payload.NOTHING);

    private final Frames frames;
    private final Output out;
    private final int channel;
    private final int roomBytes;
    private final ArrayDeque<Pending> pending = new ArrayDeque<>(1);
    private int nextIncomingId;
    private int nextOutgoingId;
    private int nextDeliveryId;
    private int receivedSinceFlow;
    private long remoteWindow;

    public SessionFlow(Frames frames, Output out, int channel, long peerMaxFrameBytes) {
        this.frames = frames;
        this.out = out;
        this.channel = channel;
        this.roomBytes = (int) Math.min(peerMaxFrameBytes, Frames.MAX_FRAME_BYTES) - TRANSFER_OVERHEAD_BYTES;
    }

    /** The sender's remaining credit after this flow frame, given how many deliveries it has sent. */
    public static long credit(Flow flow, int deliveryCount) {
        int inFlight = deliveryCount - (flow.hasDeliveryCount() ? (int) flow.getDeliveryCount() : 0);
        return Math.max(0, flow.getLinkCredit() - Math.max(0, inFlight));
    }

    public Begin begin() {
        return new Begin().setNextOutgoingId(0).setIncomingWindow(WINDOW).setOutgoingWindow(WINDOW);
    }

    public void begun(Begin peer) {
        nextIncomingId = (int) peer.getNextOutgoingId();
        remoteWindow = peer.getIncomingWindow();
    }

    public void send(Object performative) {
        frames.write(out.buffer(), channel, performative);
    }

    /** Sends a flow frame, with the session's window and ids filled in. */
    public void sendFlow(Flow flow) {
        receivedSinceFlow = 0;
        send(flow.setNextIncomingId(nextIncomingId)
                .setIncomingWindow(WINDOW)
                .setNextOutgoingId(nextOutgoingId)
                .setOutgoingWindow(WINDOW));
    }

    public void receivedTransfer() {
        nextIncomingId++;
        if (++receivedSinceFlow > WINDOW / 2) {
            sendFlow(new Flow());
        }
    }

    public void receivedFlow(Flow flow) {
        int inFlight = nextOutgoingId - (flow.hasNextIncomingId() ? (int) flow.getNextIncomingId() : 0);
        remoteWindow = flow.getIncomingWindow() - Math.max(0, inFlight);
        proceed();
    }

    /** Whether a message would begin to go out at once. */
    public boolean isOpen() {
        return remoteWindow > 0 && pending.isEmpty();
    }

    /** Returns the delivery's id. */
    public int transfer(long handle, boolean settled, Payload payload) {
        Pending message = new Pending(handle, null);
        message.payload = payload;
        message.settled = settled;
        message.id = nextDeliveryId++;
        if (!pending.isEmpty() || !write(message)) {
            pending.add(message);
        }
        return message.id;
    }

    public void afterTransfers(long handle, Runnable action) {
        pending.add(new Pending(handle, action));
        proceed();
    }

    /** Drops what still waits to be sent on a detached link. */
    public void forget(long handle) {
        pending.removeIf(waiting -> waiting.handle == handle);
        proceed();
    }

    /** The messages and actions that wait for the peer's window. */
    public int pendingCount() {
        return pending.size();
    }

    private void proceed() {
        for (Pending next; (next = pending.peek()) != null && (next.action != null || write(next)); ) {
            pending.remove();
            if (next.action != null) {
                next.action.run();
            }
        }
    }

    private static DeliveryTag tagOf(int id) {
        return new DeliveryTag.ProtonDeliveryTag(
                new byte[] {(byte) (id >> 24), (byte) (id >> 16), (byte) (id >> 8), (byte) id});
    }

    /** Writes as much of the message as the peer's window allows, and returns whether that was all of it. */
    private boolean write(Pending message) {
        int size = message.payload.size();
        boolean atOnce = message.sent == 0 && remoteWindow * roomBytes >= size;
        while (remoteWindow > 0) {
            int to = (int) Math.min(size, (long) message.sent + roomBytes);
            Transfer transfer = new Transfer().setHandle(message.handle);
            if (message.sent == 0) {
                transfer.setDeliveryId(message.id)
                        .setDeliveryTag(tagOf(message.id))
                        .setMessageFormat(0)
                        .setSettled(message.settled);
            }
            if (to < size) {
                transfer.setMore(true);
            }
            FieldWriter buffer = out.buffer();
            Frames.end(buffer, frames.begin(buffer, channel, transfer), to - message.sent);
            Payload payload = message.payload;
            int bodyAt = payload.head().length;
            int tailAt = bodyAt + payload.body().length;
            write(payload.head(), message.sent, to, false);
            write(payload.body(), message.sent - bodyAt, to - bodyAt, atOnce);
            write(payload.tail(), message.sent - tailAt, to - tailAt, false);
            message.sent = to;
            nextOutgoingId++;
            remoteWindow--;
            if (to == size) {
                return true;
            }
        }
        return false;
    }

    private void write(byte[] part, int wantedFrom, int wantedTo, boolean shared) {
        int from = Math.max(0, wantedFrom);
        int to = Math.min(part.length, wantedTo);
        if (from < to && shared) {
            out.body(part, from, to);
        } else if (from < to) {
            out.buffer().bytes(part, from, to);
        }
    }
}
