package mqsh.queue;

import mqsh.model.DeathReason;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/** What a queue asks of its virtual host. The host acts after the queue's method has returned. */
public interface QueueHost {
    MessageStore store();

    Deadlines timers();

    Scheduler scheduler();

    StreamDeliveryBudget streamDeliveries();

    /** Schedules the job once {@link mqsh.store.BodiesInFlight} is no longer full. */
    void whenBodiesAreSent(Job job);

    /** Republishes the entry's message as a dead letter, and then calls {@link WorkQueue#deadLetterLeft}. */
    void deadLetter(WorkQueue queue, Entry entry, DeathReason reason);

    /** Drops the queue's dead letters if they are blocked by an alarm or a full target, and returns how many. */
    int dropStuckDeadLetters(WorkQueue queue);

    /** The queue has been unused for its {@code x-expires} time, and is to be deleted. */
    void expired(MessageQueue queue);

    @Nullable
    QueueWatcher watcher();
}
