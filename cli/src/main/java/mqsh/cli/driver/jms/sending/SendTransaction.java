package mqsh.cli.driver.jms.sending;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.driver.jms.connection.JmsErrors;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.ToJms;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;

/** One transaction of messages. If it fails, it records whether the broker may have stored them. */
final class SendTransaction {
    private enum Stage {
        SENDING,
        COMMITTING,
        ABANDONED
    }

    private record Pending(JmsSendTarget sendTarget, ToJms.Outgoing outgoing, boolean counted) {}

    private final List<Pending> messages = new ArrayList<>();
    private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.SENDING);
    private final AtomicReference<Failure> failure = new AtomicReference<>();

    /** @param counted the queue's enqueue counter must rise for it */
    void add(JmsSendTarget sendTarget, ToJms.Outgoing outgoing, boolean counted) {
        messages.add(new Pending(sendTarget, outgoing, counted));
    }

    /** Sends and commits, on the lease's thread. Returns whether the messages have arrived. */
    boolean run(Lease lease, Session session, MessageProducer producer) {
        Map<EnqueueCount, Long> counted = new HashMap<>();
        try {
            lease.requireConnected();
            for (Pending pending : messages) {
                ToJms.Outgoing out = pending.outgoing();
                EnqueueCount arrivals = pending.sendTarget().arrivals();
                if (arrivals != null && pending.counted()) {
                    counted.merge(arrivals, 1L, Long::sum);
                }
                producer.send(
                        pending.sendTarget().destination(),
                        out.message(),
                        out.deliveryMode(),
                        out.priority(),
                        out.timeToLive());
            }
            if (!stage.compareAndSet(Stage.SENDING, Stage.COMMITTING)) {
                return false;
            }
            session.commit();
        } catch (JMSException | RuntimeException e) {
            Failure why = lease.explain(e);
            lease.abandon(why); // Nothing may commit the part of the batch that was sent.
            return failed(why, why instanceof UnreachableException || !JmsErrors.provesRollback(lease.connector(), e));
        }
        try {
            counted.forEach(EnqueueCount::requireRisen);
            return true;
        } catch (RefusedException dropped) {
            return failed(dropped, false);
        } catch (Failure why) {
            return failed(why, true);
        }
    }

    private boolean failed(Failure why, boolean mayBeStored) {
        failure.compareAndSet(
                null,
                mayBeStored && stage.get() == Stage.COMMITTING
                        ? new InDoubtException(why.getMessage(), why.getCause())
                        : why);
        return false;
    }

    /** Gives up on a transaction that takes too long. */
    void abandon(Lease lease) {
        boolean committing = !stage.compareAndSet(Stage.SENDING, Stage.ABANDONED);
        Failure.Kind kind = committing ? InDoubtException::new : RefusedException::new;
        Failure why = kind.create(
                lease.connector().name() + (committing ? " did not confirm" : " did not take the messages")
                        + " in time. The destination or the broker's store may be full: make room, or raise --timeout",
                null);
        failure.compareAndSet(null, why);
        lease.abandon(why);
    }

    Failure failure() {
        return requireNonNull(failure.get());
    }
}
