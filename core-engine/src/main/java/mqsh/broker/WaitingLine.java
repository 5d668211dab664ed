package mqsh.broker;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.queue.Job;
import mqsh.queue.Scheduler;

/** Consumers that share something scarce, such as a prefetch or a socket, and take turns at it. */
final class WaitingLine {
    private final Scheduler scheduler;
    private final Predicate<Subscription> hasRoomFor;
    private final Job serving;
    private final Set<Subscription> waiting = new LinkedHashSet<>();

    WaitingLine(Scheduler scheduler, Predicate<Subscription> hasRoomFor) {
        this.scheduler = scheduler;
        this.hasRoomFor = hasRoomFor;
        this.serving = new Job(scheduler, this::serve);
    }

    /** If not, the consumer joins the line, and its queue is woken when its turn comes. */
    boolean admits(Subscription consumer) {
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

    void leave(Subscription consumer) {
        waiting.remove(consumer);
    }

    /** There may be room again. */
    void serveSoon() {
        if (!waiting.isEmpty()) {
            serving.schedule();
        }
    }

    private void serve() {
        while (!waiting.isEmpty()) {
            Subscription first = waiting.iterator().next();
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
