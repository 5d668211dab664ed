package mqsh.broker.session;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;

/** Serves in turn the consumers that share a socket or a channel's prefetch, so that none starves the others. */
final class ConsumerTurns {
    private final Scheduler scheduler;
    private final Predicate<QueueSubscription> hasRoomFor;
    private final Job serving;
    private final Set<QueueSubscription> waiting = new LinkedHashSet<>();

    ConsumerTurns(Scheduler scheduler, Predicate<QueueSubscription> hasRoomFor) {
        this.scheduler = scheduler;
        this.hasRoomFor = hasRoomFor;
        this.serving = new Job(scheduler, this::serve);
    }

    /** Whether the consumer may get a delivery now. If not, it waits, and its queue is woken when its turn comes. */
    boolean admits(QueueSubscription consumer) {
        boolean room = hasRoomFor.test(consumer);
        if (room && (waiting.isEmpty() || consumer.hasTurn)) {
            return true;
        }
        waiting.add(consumer);
        if (room) {
            serving.schedule();
        }
        return false;
    }

    void leave(QueueSubscription consumer) {
        waiting.remove(consumer);
    }

    /** Call it when the socket or the prefetch may have room again. */
    void serveSoon() {
        if (!waiting.isEmpty()) {
            serving.schedule();
        }
    }

    private void serve() {
        while (!waiting.isEmpty()) {
            QueueSubscription first = waiting.iterator().next();
            if (!hasRoomFor.test(first)) {
                return;
            }
            waiting.remove(first);
            first.hasTurn = true;
            first.queue().wake(first);
            first.queue().dispatch();
            first.hasTurn = false;
            scheduler.spend(1);
            if (scheduler.mustYield()) {
                serveSoon();
                return;
            }
        }
    }
}
