package mqsh.broker.vhost;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.routing.RoutingResult;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import org.jspecify.annotations.Nullable;

/**
 * Republishes one queue's dead letters in order, as time and memory allow. If that causes further dead letters, they
 * are republished next. This depth-first order keeps few messages in queues that dead-letter into each other.
 */
final class DeadLetterPublisher {
    private static final long RETRY_MILLIS = 5000;

    /**
     * As on RabbitMQ, at-least-once dead-lettering pauses while this many messages have not reached all their targets.
     */
    private static final int MAX_UNCONFIRMED = 32;

    private final VirtualHost vhost;
    private final WorkQueue queue;
    private final Job job;
    private final Deadlines.Timer retry;
    private final ArrayDeque<PendingDeadLetter> waiting = new ArrayDeque<>(2);
    private final ArrayDeque<UnconfirmedDeadLetter> unconfirmed = new ArrayDeque<>(1);
    private int retriesDue;
    private boolean awaitingRoom;

    DeadLetterPublisher(VirtualHost vhost, WorkQueue queue) {
        this.vhost = vhost;
        this.queue = queue;
        this.job = new Job(vhost.services.scheduler, this::proceed);
        this.retry = vhost.services.timers.create(() -> {
            retriesDue = unconfirmed.size();
            job.schedule();
        });
    }

    void add(PendingDeadLetter letter) {
        waiting.add(letter);
        if (!awaitingRoom) {
            job.schedule();
        }
    }

    void resume(UnconfirmedDeadLetter attempt) {
        unconfirmed.add(attempt);
        retriesDue++;
        job.schedule();
    }

    /**
     * For a purge or a deletion: drops the pending dead letters if an alarm or a full target blocks them, and returns
     * how many. If nothing blocks them, they are still republished.
     */
    int dropIfStuck() {
        if (!awaitingRoom && unconfirmed.isEmpty()) {
            return 0;
        }
        List<PendingDeadLetter> dropped = new ArrayList<>(waiting);
        for (UnconfirmedDeadLetter attempt : unconfirmed) {
            attempt.forget(vhost);
            dropped.add(attempt.letter());
        }
        waiting.clear();
        unconfirmed.clear();
        retriesDue = 0;
        dropped.forEach(letter -> letter.queue().deadLetterLeft(letter.entry()));
        job.schedule();
        return dropped.size();
    }

    void save() {
        waiting.forEach(letter -> vhost.services.store.save(letter.entry()));
    }

    private void proceed() {
        awaitingRoom = false;
        while (retriesDue > 0 || (!waiting.isEmpty() && unconfirmed.size() < MAX_UNCONFIRMED)) {
            if (!moveNext()) {
                awaitingRoom = true;
                vhost.services.alarm.whenRoom(job);
                return;
            }
            if (vhost.services.scheduler.mustYield()) {
                job.schedule();
                return;
            }
        }
        if (unconfirmed.isEmpty()) {
            retry.cancel();
            vhost.deadLetters.finished(queue, this);
        } else {
            retry.armBy(vhost.services.timers.after(RETRY_MILLIS));
        }
    }

    /** Republishes the next dead letter. Returns false if memory or disk is too short for it. */
    private boolean moveNext() {
        UnconfirmedDeadLetter again = retriesDue > 0 ? unconfirmed.element() : null;
        PendingDeadLetter letter = again == null ? waiting.element() : again.letter();
        PendingDeadLetter.Addressed addressed = letter.address(vhost);
        if (addressed != null
                && vhost.enqueuer.mustWait(addressed.route(), letter.entry().bodySize())) {
            return false;
        }
        if (again == null) {
            waiting.remove();
        } else {
            unconfirmed.remove();
            retriesDue--;
        }
        if (addressed == null || deliver(letter, addressed, again)) {
            letter.queue().deadLetterLeft(letter.entry());
            if (again != null) {
                again.forget(vhost);
            }
        }
        return true;
    }

    /** Returns true unless the dead letter must be retried. */
    private boolean deliver(
            PendingDeadLetter letter, PendingDeadLetter.Addressed addressed, @Nullable UnconfirmedDeadLetter again) {
        Envelope envelope = addressed.envelope();
        RoutingResult route = addressed.route();
        boolean done = true;
        boolean progressed = again == null;
        if (again == null) {
            vhost.taps().show(envelope.message().exchange(), envelope);
        }
        if (again != null || letter.isAtLeastOnce()) {
            Set<String> reached = again == null ? new HashSet<>() : again.reached();
            List<String> fresh = new ArrayList<>();
            for (String name : route.queues()) {
                MessageQueue target =
                        reached.contains(name) ? null : vhost.queues().find(name);
                if (target != null && target.refuses(letter.entry().bodySize())) {
                    done = false;
                } else if (target != null) {
                    fresh.add(name);
                }
            }
            progressed |= reached.addAll(fresh);
            done = !letter.isAtLeastOnce()
                    || (done && !(reached.isEmpty() && route.delayedAt().isEmpty()));
            // A delayed-message exchange gets the message only with the last attempt, so that it gets one copy.
            route = new RoutingResult(fresh, done ? route.delayedAt() : List.of());
            if (!done) {
                unconfirmed.add(new UnconfirmedDeadLetter(letter, reached));
            }
        }
        List<PendingDeadLetter> caused = vhost.deadLetters.deliver(letter, envelope, route);
        for (int i = caused.size() - 1; i >= 0; i--) {
            waiting.addFirst(caused.get(i));
        }
        if (!done && progressed) {
            unconfirmed.getLast().note(vhost);
        }
        return done;
    }
}
