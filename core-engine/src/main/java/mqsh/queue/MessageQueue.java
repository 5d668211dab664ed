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

    /** How many messages take memory: ready, unacknowledged, or waiting to be retried or dead-lettered. */
    public abstract long held();

    /** Changes the queue's arguments. Only those that a policy could also change may differ. */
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

    /** Whether the queue is full and would reject a publish of this size. */
    public boolean refuses(int bodySize) {
        return false;
    }

    /**
     * Accepts the message if that needs no entry in the store, and returns whether it did. A work queue does so by
     * delivering to a waiting auto-ack consumer, and a stream by appending.
     */
    public abstract boolean passThrough(Message message);

    public abstract Set<QueueConsumer> consumers();

    /** False for a consumer that stands by for a single active consumer. */
    public boolean isActive(QueueConsumer consumer) {
        return true;
    }

    /** The consumer count in {@code queue.declare-ok}. */
    public int declaredConsumerCount() {
        return consumers().size();
    }

    /** The prefetch in effect for a consumer that asked for this one. Zero means no limit. */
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

    /**
     * The ready messages in the order of their delivery. Browsing counts neither as a delivery nor as a use of the
     * queue.
     */
    public abstract Stream<WaitingMessage> browse();

    /** As {@link #browse}, without the first {@code skipped} messages. */
    public Stream<WaitingMessage> browseAfter(long skipped) {
        return browse().skip(skipped);
    }

    /** Takes those of these messages that are ready, leaves the others untouched, and returns how many it took. */
    public abstract int take(Set<Long> ids);

    public abstract void acknowledge(Entry entry);

    /**
     * Here and in {@link #requeue}, {@code failed} means that the delivery counts toward the queue's delivery limit.
     */
    public abstract void reject(Entry entry, boolean failed);

    public abstract void requeue(Entry entry, boolean failed);

    /** Called after each acknowledge, reject and requeue. The consumer is null for a message that came from a get. */
    public void settledBy(@Nullable QueueConsumer consumer) {
        if (consumer != null) {
            wake(consumer);
        }
    }

    /**
     * Messages that are rejected together are dead-lettered in rising order of this value, and then in delivery order.
     */
    public int rejectionOrder(Entry entry) {
        return 0;
    }

    /** Drops the ready messages, and returns how many there were. */
    public abstract int purge();

    /** Cancels the consumers, drops the messages, and returns the message count for {@code queue.delete-ok}. */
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
