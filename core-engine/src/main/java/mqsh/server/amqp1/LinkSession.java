package mqsh.server.amqp1;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.SessionFlow;
import mqsh.broker.error.BrokerException;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SessionError;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** What AMQP 1.0 calls a session: it attaches and detaches links, and hands each its frames. */
final class LinkSession {
    static final int MAX_HANDLE = 255;

    private static final int MAX_PENDING_ANSWERS = 1024;

    final ConnectionSessions connection;
    final SessionFlow flow;
    final UnsettledDeliveries unsettled = new UnsettledDeliveries();

    private final Map<Long, AttachedLink> links = new HashMap<>();
    private boolean ended;

    LinkSession(ConnectionSessions connection, SessionFlow flow) {
        this.connection = connection;
        this.flow = flow;
    }

    boolean isEnded() {
        return ended;
    }

    Collection<AttachedLink> links() {
        return links.values();
    }

    long heldBytes() {
        long bytes = 0;
        for (AttachedLink link : links.values()) {
            bytes += link.heldBytes();
        }
        return bytes;
    }

    void handle(Amqp1Frame frame, Object performative) {
        if (flow.pendingCount() > MAX_PENDING_ANSWERS) {
            end(new ErrorCondition(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED, "too many answers wait for the session's window"));
        }
        if (ended) {
            return;
        }
        if (performative instanceof Transfer transfer) {
            flow.receivedTransfer();
            AttachedLink link = attached(transfer.getHandle());
            if (link != null) {
                guarded(link, () -> link.transfer(transfer, frame));
            }
        } else if (performative instanceof Disposition disposition) {
            settle(disposition, frame);
        } else if (performative instanceof Flow given) {
            flow(given);
        } else if (performative instanceof Attach attach) {
            attach(attach, frame);
        } else if (performative instanceof Detach detach) {
            AttachedLink link = links.remove(detach.getHandle());
            if (link != null) {
                link.detach(detach.getClosed(), null);
            }
        } else {
            throw Amqp1Refusal.ofConnection(AmqpError.ILLEGAL_STATE, "unexpected frame in a session");
        }
    }

    /** Runs a link's work. A refusal ends the link, the session or the connection, as the refusal says. */
    void guarded(AttachedLink link, Runnable work) {
        try {
            work.run();
        } catch (BrokerException why) {
            refuse(link, Amqp1Refusal.of(why));
        } catch (InvalidValueException malformed) {
            refuse(
                    link,
                    Amqp1Refusal.ofLink(AmqpError.DECODE_ERROR, "failed to parse message: " + malformed.getMessage()));
        } catch (Amqp1Refusal refusal) {
            refuse(link, refusal);
        }
    }

    void end(@Nullable ErrorCondition error) {
        if (!ended) {
            stopDeliveries();
            closeLinks();
            flow.send(new End().setError(error));
        }
    }

    /** Stops deliveries on all links, so that what one link requeues is not sent to another that is about to close. */
    void stopDeliveries() {
        ended = true;
    }

    void closeLinks() {
        links.values().forEach(AttachedLink::close);
        links.clear();
    }

    private void refuse(AttachedLink link, Amqp1Refusal refusal) {
        switch (refusal.ends) {
            case LINK -> link.detach(true, refusal.error);
            case SESSION -> end(refusal.error);
            case CONNECTION -> throw refusal;
        }
    }

    /** Returns null for a link that the broker has detached. The client's frames for it may still be arriving. */
    private @Nullable AttachedLink attached(long handle) {
        AttachedLink link = links.get(handle);
        if (link == null) {
            end(new ErrorCondition(SessionError.UNATTACHED_HANDLE, "Unattached link handle: " + handle));
        }
        return link == null || link.isClosed() ? null : link;
    }

    private void flow(Flow given) {
        boolean wasOpen = flow.isOpen();
        flow.receivedFlow(given);
        AttachedLink link = given.hasHandle() ? attached(given.getHandle()) : null;
        if (link != null) {
            guarded(link, () -> link.flow(given));
        } else if (given.getEcho() && !ended) {
            flow.sendFlow(new Flow());
        }
        if (!wasOpen && flow.isOpen()) {
            links.values().forEach(AttachedLink::resume);
        }
    }

    private void settle(Disposition disposition, Amqp1Frame frame) {
        if (disposition.getRole() == Role.RECEIVER
                && unsettled.settle(disposition, frame)
                && !disposition.getSettled()) {
            flow.send(disposition.setRole(Role.SENDER).setSettled(true));
        }
    }

    private void attach(Attach attach, Amqp1Frame frame) {
        if (attach.getHandle() > MAX_HANDLE) {
            end(new ErrorCondition(
                    ConnectionError.FRAMING_ERROR,
                    "link handle value (" + attach.getHandle() + ") exceeds maximum link handle value (255)"));
            return;
        }
        if (links.containsKey(attach.getHandle())) {
            end(new ErrorCondition(
                    SessionError.HANDLE_IN_USE, "handle " + attach.getHandle() + " is already associated with a link"));
            return;
        }
        AttachedLink link = linkFor(attach);
        links.put(attach.getHandle(), link);
        guarded(link, () -> link.attach(frame));
    }

    private AttachedLink linkFor(Attach attach) {
        if (attach.getRole() == Role.RECEIVER) {
            return attach.getSource() != null
                            && Addresses.MANAGEMENT.equals(attach.getSource().getAddress())
                    ? new ManagementReplies(this, attach)
                    : new ConsumerLink(this, attach);
        }
        Terminus terminus = attach.getTarget();
        return terminus instanceof Target target && Addresses.MANAGEMENT.equals(target.getAddress())
                ? new ManagementRequests(this, attach)
                : new PublisherLink(this, attach);
    }
}
