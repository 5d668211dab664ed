package mqsh.cli.command.migrate;

import java.time.Duration;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.QueueRebuilding;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import mqsh.model.entity.Binding;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;

/**
 * The steps of one migration, from wherever an earlier run stopped:
 *
 * <pre>
 * 1. bindings: old → arrivals      3. delete old, declare new      5. messages: arrivals → new
 * 2. messages: old → backlog       4. messages: backlog → new      6. bindings: arrivals → new, then its last messages
 * </pre>
 *
 * A binding is made before its twin is removed, a message is confirmed before it is taken, and a queue is deleted only
 * when it is empty. So at every moment each message is in some queue, and each route leads to one.
 */
final class Migration {
    /** After an unbind, mqsh sweeps this many more times, for messages that the broker had already routed. */
    private static final int QUIET_SLICES = 10;

    /** How long the broker may take to notice that the connections of a killed run are gone. */
    private static final Duration CONSUMER_WAIT = Duration.ofSeconds(10);

    private static final Duration CONFIRMED_DRAIN = Duration.ofSeconds(2);
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(30);
    private static final Duration CATCHING_UP = Duration.ofSeconds(1);
    private static final int SWEEPS_IN_A_ROW = 20;

    private final Invocation invocation;
    private final QueueRebuilding.Lock lock;
    private final VhostView view;
    private final HoldingQueues holding;
    private final DropOptions drops;
    private final String name;
    private final Policies policies;
    private Duration absence = Duration.ZERO;
    private long restored;
    private long lost;
    private long overtaken;

    Migration(
            Invocation invocation,
            QueueRebuilding.Lock lock,
            VhostView view,
            HoldingQueues holding,
            DropOptions drops) {
        this.invocation = invocation;
        this.lock = lock;
        this.view = view;
        this.holding = holding;
        this.drops = drops;
        this.name = holding.wanted().name();
        this.policies = view.policies();
    }

    /** How long no queue had the name, in this run. */
    Duration absence() {
        return absence;
    }

    /** How many messages this run put into the new queue. */
    long restored() {
        return restored;
    }

    /** How many messages the broker deleted together with a queue, in this run. */
    long lost() {
        return lost;
    }

    /** How many messages were moved after the new queue had a binding. Newer ones may be ahead of these. */
    long overtaken() {
        return overtaken;
    }

    /**
     * Declares the new queue under a trial name, and creates the holding queues. If the broker refuses, all of them are
     * removed again.
     */
    void prepare() {
        QueueDefinition trial = holding.wanted().withName(HoldingQueues.named(name, "trial"));
        try {
            lock.declare(holding.exchange());
            lock.declare(trial);
            lock.deleteQueue(trial.name());
            declareHolding();
            // Test the permissions for moving the bindings. Removing a binding that does not exist needs the same ones.
            String arrivals = holding.arrivals().name();
            lock.unbind(Binding.toQueue(holding.exchange().name(), name, ""));
            view.bindings(name, name).forEach(bound -> lock.unbind(sameBindingTo(bound.binding(), arrivals)));
        } catch (Failure failure) {
            try {
                List.of(trial, holding.backlog(), holding.arrivals()).stream()
                        .filter(queue -> view.queue(queue.name()).isPresent())
                        .forEach(lock::deleteIfIdle);
                lock.deleteExchange(holding.exchange().name());
            } catch (Failure second) {
                failure.addSuppressed(second);
            }
            throw failure;
        }
    }

    void finish() {
        QueueDefinition current = view.queue(name).orElse(null);
        if (current == null) {
            lock.declare(holding.wanted());
        } else if (!HoldingQueues.areSame(current, holding.wanted())) {
            declareHolding();
            replace(current);
        }
        restore();
        lock.deleteExchange(holding.exchange().name());
    }

    private void declareHolding() {
        lock.declare(holding.backlog());
        lock.declare(holding.arrivals());
    }

    private void replace(QueueDefinition old) {
        awaitIdle(old);
        try (MessageMover mover = moverTo(holding.backlog())) {
            drainAndDelete(old, holding.arrivals().name(), mover, () -> lock.declare(holding.wanted()));
        }
    }

    private void restore() {
        try (MessageMover mover = moverTo(holding.wanted())) {
            QueueDefinition backlog = holding.backlog();
            if (view.queue(backlog.name()).isPresent()) {
                awaitIdle(backlog);
                mover.moveWaiting(backlog.name());
                deleteOnceEmpty(backlog, mover, () -> {});
            }
            QueueDefinition arrivals = holding.arrivals();
            if (view.queue(arrivals.name()).isPresent()) {
                awaitIdle(arrivals);
                drainAndDelete(arrivals, name, mover, () -> {});
            }
            restored = mover.moved();
        }
    }

    private MessageMover moverTo(QueueDefinition queue) {
        String exchange = holding.exchange().name();
        String other = queue.name().equals(name) ? holding.backlog().name() : name;
        if (view.queue(other).isPresent()) {
            lock.unbind(Binding.toQueue(exchange, other, ""));
        }
        lock.bind(Binding.toQueue(exchange, queue.name(), ""));
        return new MessageMover(invocation, lock, view, exchange, view.facts(queue, policies), drops);
    }

    /** @param successor the queue that takes over the bindings */
    private void drainAndDelete(QueueDefinition queue, String successor, MessageMover mover, Runnable afterDeletion) {
        List<VhostView.Bound> bindings = view.bindings(queue.name(), name);
        boolean lastStep = successor.equals(name);
        if (lastStep) {
            catchUp(queue, mover);
        }
        long movedInOrder = mover.moved();
        for (int round = 1; ; round++) {
            for (VhostView.Bound bound : bindings) {
                rebind(bound, successor);
                // Arrivals through the bindings that are still to move must not pile up behind those that go straight
                // in.
                if (lastStep && lock.load(queue.name()).ready() > 0) {
                    mover.sweep(queue);
                }
            }
            mover.moveWaiting(queue.name());
            // An earlier run may have unbound it only a moment ago.
            if (!view.server().embedded() && !view.bindings(successor, name).isEmpty()) {
                for (int i = 0; i < QUIET_SLICES; i++) {
                    invocation.cancellation().sleepOrThrow(Cancellation.SLICE);
                    mover.sweep(queue);
                }
            }
            requireNoneParked(queue);
            bindings = view.bindings(queue.name(), name);
            if (bindings.isEmpty()) {
                break;
            }
            if (round == 3) {
                throw new RefusedException("something keeps binding queue '" + queue.name() + "' to exchange '"
                        + bindings.get(0).binding().source() + "'. Stop the application that declares it");
            }
        }
        deleteOnceEmpty(queue, mover, afterDeletion);
        if (lastStep) {
            overtaken = mover.moved() - movedInOrder;
        }
    }

    /**
     * Empties the arrivals queue as far as the publishers allow. New messages will overtake any that are still in it
     * once the new queue is bound.
     */
    private void catchUp(QueueDefinition arrivals, MessageMover mover) {
        long last = Long.MAX_VALUE;
        Deadline trying = Deadline.after(CATCHING_UP);
        for (int setbacks = 0; last > 0 && (setbacks < 3 || !trying.passed()); ) {
            long moved = mover.sweep(arrivals);
            setbacks += moved < last ? 0 : 1;
            last = moved;
        }
    }

    private static Binding sameBindingTo(Binding binding, String queue) {
        return new Binding(binding.source(), queue, false, binding.routingKey(), binding.arguments());
    }

    private void rebind(VhostView.Bound bound, String successor) {
        invocation.cancellation().throwIfCancelled();
        Binding binding = bound.binding();
        lock.bind(sameBindingTo(binding, successor));
        if (binding.arguments().isEmpty()) {
            lock.unbind(binding);
        } else {
            view.unbind(bound);
        }
    }

    /** @param afterDeletion runs immediately after the deletion, even if Ctrl-C has been pressed */
    private void deleteOnceEmpty(QueueDefinition queue, MessageMover mover, Runnable afterDeletion) {
        boolean fedByName = queue.name().equals(name) && queue.type().equals("classic");
        Deadline confirmedOnly = Deadline.after(CONFIRMED_DRAIN);
        for (Deadline giveUp = Deadline.after(LONGEST_DRAIN); !giveUp.passed(); ) {
            awaitIdle(queue);
            for (int i = 0; i < SWEEPS_IN_A_ROW; i++) {
                long moved = mover.sweep(queue);
                if (moved == 0 && delete(queue, mover, afterDeletion)) {
                    return;
                }
                // Messages sent by name are arriving faster than confirms come back, so stop waiting for each confirm.
                boolean deleteUnconfirmed = fedByName && confirmedOnly.passed() && moved <= MessageMover.FEW;
                if (deleteUnconfirmed && mover.sweepAndDelete(queue, () -> delete(queue, mover, afterDeletion))) {
                    return;
                }
            }
        }
        throw new RefusedException("messages keep arriving in queue '" + queue.name()
                + "' by its name, too fast for it ever to be empty. Stop those publishers");
    }

    private boolean delete(QueueDefinition queue, MessageMover mover, Runnable afterDeletion) {
        long start = System.nanoTime();
        QueueRebuilding.LateArrivals late = lock.deleteIfIdle(queue).orElse(null);
        if (late == null) {
            return false;
        }
        Failure doubt = late.doubt() == null
                ? null
                : late.doubt().and("Messages sent to the queue by name in that moment may be lost");
        if (doubt != null && !late.deleted()) {
            throw doubt.and(mover.saveRescued(queue.name(), late.rescued()));
        }
        lost += late.lost();
        try {
            afterDeletion.run();
            absence = queue.name().equals(name) ? Duration.ofNanos(System.nanoTime() - start) : absence;
        } finally {
            mover.publishRescued(queue.name(), late.rescued());
        }
        if (doubt != null) {
            throw doubt;
        }
        return true;
    }

    /** Waits until no consumer holds messages. Those would be requeued out of order, or be deleted with the queue. */
    private void awaitIdle(QueueDefinition queue) {
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        Deadline deadline = Deadline.after(CONSUMER_WAIT);
        // A quorum queue counts whoever holds a message as a consumer.
        while (lock.load(queue.name()).consumers() > 0
                || (!queue.isQuorum()
                        && queues.depth(queue.name()).unacknowledged().orElse(1) > 0)) {
            if (deadline.passed()) {
                throw new RefusedException(
                        "queue '" + queue.name() + "' has a consumer, or a client holds its messages. Stop it");
            }
            invocation.cancellation().sleepOrThrow(Cancellation.SLICE);
        }
    }

    /**
     * Refuses if a quorum queue holds messages for a delayed retry or for dead-lettering. Only the management API
     * counts those.
     */
    private void requireNoneParked(QueueDefinition queue) {
        if (!view.facts(queue, policies).mayPark()) {
            return;
        }
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        if (queues.depth(queue.name()).certainty() != QueueAdmin.Certainty.EXACT) {
            invocation.cancellation().sleepOrThrow(QueueAdmin.Certainty.LAG);
        }
        long parked = queues.depth(queue.name()).parked();
        if (parked > 0) {
            throw new RefusedException("queue '" + queue.name() + "' keeps " + Words.messages(parked)
                    + " back, for a retry or as dead letters. Wait until they have gone");
        }
    }
}
