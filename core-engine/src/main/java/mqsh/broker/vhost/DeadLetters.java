package mqsh.broker.vhost;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.queue.WorkQueue;
import mqsh.routing.RoutingResult;
import org.jspecify.annotations.Nullable;

/** The dead letters of a virtual host that have yet to be republished, with one publisher for each queue. */
final class DeadLetters {
    private final VirtualHost vhost;
    private final Map<WorkQueue, DeadLetterPublisher> publishers = new HashMap<>();

    /** While a dead letter is being enqueued, the further dead letters that this causes. Null otherwise. */
    private @Nullable List<PendingDeadLetter> caused;

    DeadLetters(VirtualHost vhost) {
        this.vhost = vhost;
    }

    void add(PendingDeadLetter letter) {
        if (caused != null && !letter.isAtLeastOnce()) {
            caused.add(letter);
        } else {
            publisherOf(letter).add(letter);
        }
    }

    boolean resume(FieldTable note) {
        UnconfirmedDeadLetter attempt = UnconfirmedDeadLetter.restore(vhost, note);
        if (attempt != null) {
            publisherOf(attempt.letter()).resume(attempt);
        }
        return attempt != null;
    }

    private DeadLetterPublisher publisherOf(PendingDeadLetter letter) {
        return publishers.computeIfAbsent(letter.queue(), queue -> new DeadLetterPublisher(vhost, queue));
    }

    /**
     * Enqueues the dead letter, and returns the further dead letters that this caused, which the caller must republish.
     */
    List<PendingDeadLetter> deliver(PendingDeadLetter letter, Envelope envelope, RoutingResult route) {
        List<PendingDeadLetter> deaths = new ArrayList<>(0);
        caused = deaths;
        try {
            vhost.enqueuer.deliver(envelope, route, true, letter.entry().failures());
        } finally {
            caused = null;
        }
        return deaths;
    }

    int dropStuck(WorkQueue queue) {
        DeadLetterPublisher publisher = publishers.get(queue);
        return publisher == null ? 0 : publisher.dropIfStuck();
    }

    void finished(WorkQueue queue, DeadLetterPublisher publisher) {
        publishers.remove(queue, publisher);
    }

    void save() {
        publishers.values().forEach(DeadLetterPublisher::save);
    }
}
