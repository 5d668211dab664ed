package mqsh.queue;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.model.Message;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/** A queue of any {@link QueueType}, as sessions and listings see it. */
public abstract sealed class MessageQueue permits WorkQueue, StreamQueue {
    private static final int BYTES_PER_WORK_UNIT = 512;

    final QueueHost host;
    final MessageStore store;
    final Deadlines timers;
    final Scheduler scheduler;
    final Job dispatching;
    private QueueDefinition definition;
    private QueueSettings settings;
    private boolean deleted;

    MessageQueue(QueueDefinition definition, QueueSettings settings, QueueHost host) {
        this.definition = definition;
        this.settings = settings;
        this.host = host;
        this.store = host.store();
        this.timers = host.timers();
        this.scheduler = host.scheduler();
        this.dispatching = new Job(scheduler, this::dispatch);
    }

    public abstract QueueType type();

    public String name() {
        return definition.name();
    }

    public QueueDefinition definition() {
        return definition;
    }

    public QueueSettings settings() {
        return settings;
    }

    public boolean isDeleted() {
        return deleted;
    }

    public abstract QueueCounts counts();

    /** The messages that take memory: ready, unacknowledged, or waiting to be retried or dead-lettered. */
    public abstract long held();

    /** The same queue with other arguments, of those that a policy could change too. */
    public void redefine(QueueDefinition changed, QueueSettings itsSettings) {
        definition = changed;
        reconfigure(itsSettings);
    }

    public void reconfigure(QueueSettings changed) {
        if (!changed.equals(settings)) {
            settings = changed;
            reconfigured();
        }
    }

    abstract void reconfigured();

    /** Restarts the time after which an unused queue expires. */
    public void touch() {}

    /** Whether the queue is full and turns newcomers away. */
    public boolean refuses(int bodySize) {
        return false;
    }

    /** Takes the message if that needs no entry in the store, and says whether it did. */
    public abstract boolean passThrough(Message message);

    public abstract Set<QueueConsumer> consumers();

    /** False for those that wait behind a single active consumer. */
    public boolean isActive(QueueConsumer consumer) {
        return true;
    }

    /** What the answer to a declaration says. */
    public int declaredConsumerCount() {
        return consumers().size();
    }

    /** Zero means no limit. */
    public int prefetchFor(int asked) {
        return asked;
    }

    /** How long a delivery may stay unsettled, given what its consumer asked for. */
    public long consumerTimeoutMillis(@Nullable Long asked) {
        return QueueSettings.UNLIMITED;
    }

    public abstract void addConsumer(QueueConsumer consumer);

    public abstract void removeConsumer(QueueConsumer consumer);

    /** Whether a message waits that this consumer would get if it had room. */
    public boolean hasMoreFor(QueueConsumer consumer) {
        return counts().ready() > 0 && isActive(consumer);
    }

    /** The consumer may have room again. */
    public abstract void wake(QueueConsumer consumer);

    /** Delivers for as long as there are messages, consumers with room, and time. */
    public abstract void dispatch();

    /** The ready messages in the order of their delivery. Looking is neither a delivery nor a use of the queue. */
    public abstract Stream<WaitingMessage> browse();

    /** The same, without the first so many. */
    public Stream<WaitingMessage> browseAfter(long skipped) {
        return browse().skip(skipped);
    }

    /** Takes those of these messages that are ready, leaves the others untouched, and returns how many it took. */
    public abstract int take(Set<Long> ids);

    public abstract void acknowledge(Entry entry);

    /** {@code failed}, here and below: the delivery counts toward a limit, in a queue that has one. */
    public abstract void reject(Entry entry, boolean failed);

    public abstract void requeue(Entry entry, boolean failed);

    /** After each of the three above. There is no consumer for a message that came from a get. */
    public void settledBy(@Nullable QueueConsumer consumer) {
        if (consumer != null) {
            wake(consumer);
        }
    }

    /** Messages that are rejected together leave in the order of this, and then of their delivery. */
    public int rejectionOrder(Entry entry) {
        return 0;
    }

    /** Drops the ready messages, and returns how many there were. */
    public abstract int purge();

    /** Returns what the answer to a deletion counts. */
    public final int delete() {
        deleted = true;
        for (QueueConsumer consumer : List.copyOf(consumers())) {
            removeConsumer(consumer);
            consumer.queueDeleted();
        }
        return dropEverything();
    }

    abstract int dropEverything();

    final void spendOn(int bodyBytes) {
        scheduler.spend(1 + bodyBytes / BYTES_PER_WORK_UNIT);
    }
}
