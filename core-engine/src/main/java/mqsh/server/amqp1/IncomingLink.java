package mqsh.server.amqp1;

import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.DeliveryAssembly;
import mqsh.amqp1.MessageOutline;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** A link on which the client sends. The broker gives credit for about a megabyte at a time. */
abstract class IncomingLink extends AttachedLink {
    private static final int FIRST_CREDIT = 170;
    private static final int MIN_CREDIT = 8;
    private static final int MAX_CREDIT = 4096;
    private static final int CREDIT_BYTES = 1 << 20;

    private final DeliveryAssembly delivery = new DeliveryAssembly();
    private final long maxBytes;

    IncomingLink(LinkSession session, Attach asked) {
        super(session, asked);
        this.maxBytes = session.connection.loop.broker().limits().messageBytes();
        this.deliveryCount = (int) asked.getInitialDeliveryCount();
    }

    abstract void received(int id, boolean settled, MessageOutline.Cut message);

    final void accept(Attach answer) {
        answer(answer.setMaxMessageSize(maxBytes));
        grant(FIRST_CREDIT);
    }

    @Override
    final void transfer(Transfer transfer, Amqp1Frame frame) {
        if (!delivery.isUnderWay()) {
            if (credit-- <= 0) {
                throw Amqp1Refusal.ofLink(LinkError.TRANSFER_LIMIT_EXCEEDED, "a message was sent without credit");
            }
            deliveryCount++;
        }
        long size = (long) delivery.heldBytes() + frame.to - frame.payloadFrom;
        if (size > maxBytes) {
            throw Amqp1Refusal.ofSession(
                    LinkError.MESSAGE_SIZE_EXCEEDED,
                    "message size (" + size + " bytes) > maximum message size (" + maxBytes + " bytes)");
        }
        if (delivery.add(transfer, frame)) {
            received(delivery.id, delivery.settled, delivery.cut(false));
        } else if (transfer.getAborted()) {
            replenish(size);
        }
    }

    /** Tops up the credit after a message of this size has been handled. */
    final void replenish(long size) {
        long wanted = Math.max(MIN_CREDIT, Math.min(MAX_CREDIT, CREDIT_BYTES / Math.max(1, size)));
        if (credit <= wanted / 2 && !isClosed()) {
            grant(wanted);
        }
    }

    @Override
    final void flow(Flow given) {
        int skipped = given.hasDeliveryCount() ? (int) given.getDeliveryCount() - deliveryCount : 0;
        if (skipped > 0 && !delivery.isUnderWay()) {
            deliveryCount += skipped;
            grant(Math.max(FIRST_CREDIT, credit));
        } else if (given.getEcho()) {
            grant(credit);
        }
    }

    @Override
    final long heldBytes() {
        return delivery.heldBytes();
    }

    private void grant(long granted) {
        credit = granted;
        session.flow.sendFlow(state());
    }
}
