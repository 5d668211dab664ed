package mqsh.server.amqp1;

import java.util.Arrays;
import mqsh.amqp1.Amqp1Frame;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import mqsh.schedule.LongWork;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A link of either direction, from the client's attach to its end. The broker uses the client's handle as its own. */
abstract class AttachedLink {
    final LinkSession session;
    final Attach asked;
    final long handle;
    final Client client;

    int deliveryCount;
    long credit;

    private @Nullable MessageQueue dynamicQueue;
    private boolean answered;
    private boolean closed;

    AttachedLink(LinkSession session, Attach asked) {
        this.session = session;
        this.asked = asked;
        this.handle = asked.getHandle();
        this.client = session.connection.client;
    }

    /** Answers the attach, or throws. */
    abstract void open(Amqp1Frame frame);

    abstract void flow(Flow given);

    void transfer(Transfer transfer, Amqp1Frame frame) {
        throw Amqp1Refusal.ofSession(
                AmqpError.ILLEGAL_STATE, "a transfer on link " + handle + ", on which the broker sends");
    }

    /** Called when the session's window has opened again. */
    void resume() {}

    long heldBytes() {
        return 0;
    }

    /** Frees the link's consumer, unsettled messages and session in the broker. */
    void release() {}

    final boolean isClosed() {
        return closed;
    }

    final void attach(Amqp1Frame frame) {
        Terminus target = asked.getTarget();
        String lacking = null;
        if (target instanceof Coordinator) {
            lacking = "Transactions";
        } else if (asked.getIncompleteUnsettled()
                || (asked.getUnsettled() != null && !asked.getUnsettled().isEmpty())) {
            lacking = "Link recovery";
        } else if (asked.getReceiverSettleMode() == ReceiverSettleMode.SECOND && !isSettledBySender()) {
            lacking = "rcv-settle-mode second";
        }
        if (lacking != null) {
            throw Amqp1Refusal.ofLink(AmqpError.NOT_IMPLEMENTED, lacking + " not supported");
        }
        open(frame);
    }

    final boolean isSettledBySender() {
        return asked.getSenderSettleMode() == SenderSettleMode.SETTLED;
    }

    /** The common part of the answering attach, which repeats the client's own terminus. */
    final Attach answeringAttach() {
        Attach answer = new Attach()
                .setName(asked.getName())
                .setHandle(handle)
                .setSenderSettleMode(asked.getSenderSettleMode())
                .setReceiverSettleMode(ReceiverSettleMode.FIRST);
        Terminus target = asked.getTarget();
        return asked.getRole() == Role.SENDER
                ? answer.setRole(Role.RECEIVER).setSource(asked.getSource())
                : answer.setRole(Role.SENDER).setTarget(target).setInitialDeliveryCount(0);
    }

    final void answer(Attach answer) {
        answered = true;
        session.flow.send(answer);
    }

    final Flow state() {
        return new Flow().setHandle(handle).setDeliveryCount(deliveryCount).setLinkCredit(credit);
    }

    /** An exclusive queue that ends with this link. */
    final MessageQueue declareDynamicQueue(Symbol @Nullable [] capabilities) {
        if (!offers(capabilities, "temporary-queue")) {
            throw Amqp1Refusal.ofLink(
                    AmqpError.NOT_IMPLEMENTED, "a dynamic terminus needs the capability temporary-queue");
        }
        dynamicQueue =
                client.declarations().declareQueue(new QueueDefinition("", false, true, false, FieldTable.EMPTY));
        return dynamicQueue;
    }

    static boolean offers(Symbol @Nullable [] capabilities, String wanted) {
        return capabilities != null && Arrays.asList(capabilities).contains(Symbol.valueOf(wanted));
    }

    /** A link is refused by attaching it without a terminus, and detaching it at once. */
    final void detach(boolean forGood, @Nullable ErrorCondition error) {
        if (closed) {
            return;
        }
        LongWork longWork = session.connection.loop.broker().scheduler().longWork();
        long mark = longWork.mark();
        close();
        if (!answered) {
            answer(answeringAttach());
        }
        // The detach is sent only when the link's unsettled messages are back in their queue.
        longWork.afterAllSince(mark, () -> {
            if (!session.isEnded()) {
                session.flow.send(
                        new Detach().setHandle(handle).setClosed(forGood).setError(error));
            }
        });
        session.links().forEach(AttachedLink::resume);
    }

    final void close() {
        if (!closed) {
            closed = true;
            session.flow.forget(handle);
            release();
            if (dynamicQueue != null && !dynamicQueue.isDeleted()) {
                client.vhost().queues().remove(dynamicQueue);
            }
        }
    }
}
