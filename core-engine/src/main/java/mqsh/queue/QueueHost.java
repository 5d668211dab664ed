package mqsh.queue;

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

    /** Schedules the job once fewer large bodies are on their way to clients. */
    void whenBodiesAreSent(Job job);

    /** Takes the entry over: republishes it, then calls {@link WorkQueue#deadLetterLeft}. */
    void deadLetter(WorkQueue queue, Entry entry, DeathReason reason);

    /** Gives up those of the queue's dead letters that cannot leave just now, and returns how many. */
    int dropStuckDeadLetters(WorkQueue queue);

    /** The queue has been unused for as long as it may be. */
    void expired(MessageQueue queue);

    @Nullable
    QueueWatcher watcher();
}
