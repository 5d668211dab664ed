package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.DeliveryAssembly;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SessionFlow;
import mqsh.cli.error.Failure;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A sending or receiving link of the client. The connection's lock guards its state. */
final class ClientLink {
    /** A complete delivery, not yet decoded. */
    record Arrived(int id, boolean settled, MessageOutline.Cut sections) {}

    private final Amqp1ClientConnection connection;
    private final Attach asked;
    private final DeliveryAssembly assembly = new DeliveryAssembly();
    private final ArrayDeque<Arrived> arrived = new ArrayDeque<>();
    private Runnable onEnd = () -> {};
    private @Nullable Attach answer;
    private @Nullable Failure failure;
    private boolean detachSent;
    private boolean detached;
    private int deliveryCount;
    private long credit;
    private long received;
    private long flowsReceived;

    ClientLink(Amqp1ClientConnection connection, Attach asked) {
        this.connection = connection;
        this.asked = asked;
    }

    static Attach sending(Target target) {
        return new Attach()
                .setRole(Role.SENDER)
                .setSenderSettleMode(SenderSettleMode.UNSETTLED)
                .setSource(new Source())
                .setTarget(target);
    }

    static Attach receiving(Source source) {
        return new Attach()
                .setRole(Role.RECEIVER)
                .setSenderSettleMode(SenderSettleMode.UNSETTLED)
                .setSource(source)
                .setTarget(new Target());
    }

    /** Returns the broker's attach. A link that is refused has no terminus, and a detach follows with the reason. */
    Attach awaitAttached() {
        try {
            connection.awaitAnswer(() -> failure != null || (answer != null && terminusOf(answer) != null));
            requireOpen();
        } catch (Failure refusal) {
            connection.forget(this);
            throw refusal;
        }
        return requireNonNull(answer);
    }

    /** Sets what runs, on the reader thread, when the broker or the connection ends the link. */
    void onEnd(Runnable action) {
        synchronized (connection) {
            onEnd = action;
        }
    }

    @Nullable
    Failure failure() {
        synchronized (connection) {
            return failure != null ? failure : connection.failure();
        }
    }

    void requireOpen() {
        Failure ended = failure();
        if (ended != null) {
            throw ended;
        }
    }

    boolean awaitCredit(Duration time) {
        synchronized (connection) {
            BooleanSupplier ready = () -> failure != null || (credit > 0 && connection.flow.isOpen());
            boolean open = ready.getAsBoolean() || connection.await(ready, time);
            requireOpen();
            return open;
        }
    }

    /** Returns the delivery's id. */
    int send(Payload payload, boolean settled) {
        synchronized (connection) {
            credit--;
            deliveryCount++;
            return connection.flow.transfer(asked.getHandle(), settled, payload);
        }
    }

    /** The number of messages that have arrived, plus those that the remaining credit allows. */
    long granted() {
        synchronized (connection) {
            return received + credit + (assembly.isUnderWay() ? 1 : 0);
        }
    }

    long received() {
        synchronized (connection) {
            return received;
        }
    }

    void addCredit(long more) {
        synchronized (connection) {
            credit += more;
            sendFlow(new Flow());
            connection.flush();
        }
    }

    /** Adds credit, and has the broker use all credit now or give it up. On return, no message is in flight. */
    void drain(long more) {
        synchronized (connection) {
            credit += more;
            if (credit > 0) {
                sendFlow(new Flow().setDrain(true));
            }
            connection.awaitAnswer(() -> failure != null || (credit <= 0 && !assembly.isUnderWay()));
            requireOpen();
        }
    }

    /** Returns once the queue has dealt with every settlement that was sent before. */
    void awaitEcho() {
        synchronized (connection) {
            long before = flowsReceived;
            sendFlow(new Flow().setEcho(true));
            connection.awaitAnswer(() -> failure != null || flowsReceived > before);
            requireOpen();
        }
    }

    /**
     * Returns null if nothing came in time. Fails once the link has ended, since the broker has then requeued what had
     * arrived.
     */
    @Nullable
    Arrived poll(Duration wait) {
        synchronized (connection) {
            if (arrived.isEmpty()) {
                connection.await(() -> failure != null || !arrived.isEmpty(), wait);
            }
            requireOpen();
            return arrived.poll();
        }
    }

    boolean hasArrived() {
        synchronized (connection) {
            return !arrived.isEmpty();
        }
    }

    /** Settles the deliveries, with one frame for each run of consecutive ids. */
    void settle(Collection<Integer> ids, DeliveryState outcome) {
        synchronized (connection) {
            Disposition run = null;
            for (int id : ids) {
                if (run == null || (int) run.getLast() + 1 != id) {
                    send(run);
                    run = new Disposition()
                            .setRole(Role.RECEIVER)
                            .setFirst(id)
                            .setSettled(true)
                            .setState(outcome);
                }
                run.setLast(id);
            }
            send(run);
            connection.flush();
        }
    }

    /** Once this returns, the broker has dealt with all that was sent on the link. */
    void detach() {
        synchronized (connection) {
            try {
                requireOpen();
                sendDetach();
                connection.awaitAnswer(() -> detached);
                if (failure != null) {
                    throw failure;
                }
            } finally {
                connection.forget(this);
            }
        }
    }

    boolean isAnsweredBy(Attach attach) {
        return answer == null
                && attach.getRole() != asked.getRole()
                && asked.getName().equals(attach.getName());
    }

    void attached(Attach given) {
        answer = given;
        deliveryCount = asked.getRole() == Role.RECEIVER ? (int) given.getInitialDeliveryCount() : 0;
    }

    void flowed(Flow flow) {
        flowsReceived++;
        if (asked.getRole() == Role.SENDER) {
            credit = SessionFlow.credit(flow, deliveryCount);
        } else if (flow.hasDeliveryCount() && (int) flow.getDeliveryCount() - deliveryCount > 0 && flow.getDrain()) {
            credit = Math.max(0, credit - ((int) flow.getDeliveryCount() - deliveryCount));
            deliveryCount = (int) flow.getDeliveryCount();
        }
    }

    void received(Transfer transfer, Amqp1Frame frame) {
        if (!assembly.isUnderWay()) {
            credit--;
            deliveryCount++;
        }
        if (assembly.add(transfer, frame)) {
            if (assembly.format != 0) {
                throw new InvalidValueException(
                        "a message has the format " + assembly.format + ", which is a vendor's own");
            }
            arrived.add(new Arrived(assembly.id, assembly.settled, assembly.cut(true)));
            received++;
        }
    }

    void detached(@Nullable ErrorCondition error) {
        detached = true;
        if (!detachSent || error != null) {
            failure = Amqp1Errors.of(
                    error,
                    connection.name,
                    answer == null || terminusOf(answer) == null ? "refused" : "closed the link");
            sendDetach();
            onEnd.run();
        }
    }

    void connectionEnded() {
        onEnd.run();
    }

    private @Nullable Terminus terminusOf(Attach attach) {
        Terminus target = attach.getTarget();
        return asked.getRole() == Role.SENDER ? target : attach.getSource();
    }

    private void sendDetach() {
        if (!detachSent) {
            detachSent = true;
            connection.flow.forget(asked.getHandle());
            connection.flow.send(new Detach().setHandle(asked.getHandle()).setClosed(true));
        }
    }

    private void sendFlow(Flow flow) {
        if (!detachSent) {
            connection.flow.sendFlow(flow.setHandle(asked.getHandle())
                    .setDeliveryCount(deliveryCount)
                    .setLinkCredit(Math.max(0, credit)));
        }
    }

    private void send(@Nullable Disposition disposition) {
        if (disposition != null && !detachSent) {
            connection.flow.send(disposition);
        }
    }
}
