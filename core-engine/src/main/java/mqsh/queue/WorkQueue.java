package mqsh.queue;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.model.DeathReason;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;
import mqsh.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/**
 * A queue that delivers each message to one consumer. Until it is settled, each entry is ready, unacknowledged, or
 * waiting to be dead-lettered. Classic and quorum queues differ in the methods that they override.
 */
public abstract sealed class WorkQueue extends MessageQueue permits ClassicQueue, QuorumQueue {
    final ReadyEntries ready = new ReadyEntries();
    final ConsumerRotation consumers;
    final Evictions evictions;
    private final Dispatcher dispatcher;
    private final long id;
    private final Deadlines.Timer queueExpiry;
    private long published;
    private long acknowledged;

    WorkQueue(long id, QueueDefinition definition, QueueSettings settings, QueueHost host, ConsumerRotation consumers) {
        super(definition, settings, host);
        this.id = id;
        this.consumers = consumers;
        this.evictions = new Evictions(this);
        this.dispatcher = new Dispatcher(this);
        this.queueExpiry = timers.create(() -> host.expired(this));
        touch();
    }

    abstract int priorityOf(MessageProperties properties);

    abstract boolean keepsThroughCrash(MessageProperties properties);

    /** Makes the entry ready again, now or later, or discards it. */
    abstract void makeReadyAgain(Entry entry, boolean failed);

    /** The message as a client gets it after its first delivery. */
    Message redelivered(Message message, Entry entry) {
        return message;
    }

    /** Whether a dead letter that goes straight to a waiting consumer is marked as redelivered. */
    boolean arrivesRedelivered(Entry entry) {
        return false;
    }

    void served(QueueConsumer consumer) {}

    /**
     * Whether the length limit applies to requeued messages before they are redelivered, even if a consumer has room.
     */
    boolean limitsBeforeRedelivering() {
        return true;
    }

    /** What counts toward the limit on length. */
    long length() {
        return (long) ready.size() + (settings().deadLettersAtLeastOnce() ? evictions.deadLetters : 0);
    }

    long lengthBytes() {
        return ready.bytes() + (settings().deadLettersAtLeastOnce() ? evictions.deadLetterBytes : 0);
    }

    @Override
    public long held() {
        return length() + dispatcher.unacknowledged + (settings().deadLettersAtLeastOnce() ? 0 : evictions.deadLetters);
    }

    @Override
    public QueueCounts counts() {
        return new QueueCounts(
                ready.size(),
                dispatcher.unacknowledged,
                ready.bytes(),
                dispatcher.unacknowledgedBytes,
                consumers().size(),
                published,
                dispatcher.delivered,
                dispatcher.redelivered,
                acknowledged);
    }

    @Override
    public final Set<QueueConsumer> consumers() {
        return consumers.all();
    }

    @Override
    public boolean isActive(QueueConsumer consumer) {
        return consumers.isActive(consumer);
    }

    /** Messages that are already in the queue keep their expiry time. */
    @Override
    void reconfigured() {
        touch();
        evictions.dropOverflow();
    }

    @Override
    public final void touch() {
        long expiresMillis = settings().expiresMillis();
        boolean expires =
                expiresMillis != QueueSettings.UNLIMITED && consumers().isEmpty();
        queueExpiry.armAt(expires ? timers.nowMillis() + expiresMillis : Entry.NEVER);
    }

    @Override
    public boolean refuses(int bodySize) {
        return settings().overflow() != QueueSettings.Overflow.DROP_HEAD
                && (length() >= settings().maxLength()
                        || lengthBytes() + bodySize > settings().maxLengthBytes());
    }

    /** The entry to {@link #enqueue} once the message is committed. */
    public Entry entryFor(StoredMessage message, MessageProperties properties, long ownTtlMillis) {
        long ttlMillis = Math.min(ownTtlMillis, settings().messageTtlMillis());
        long dueAtMillis = ttlMillis == QueueSettings.UNLIMITED ? Entry.NEVER : timers.nowMillis() + ttlMillis;
        return message.addEntry(id, dueAtMillis, priorityOf(properties), keepsThroughCrash(properties));
    }

    /** The entry to {@link #turnAway} once the message is committed. */
    public Entry refusedEntryFor(StoredMessage message) {
        return message.addEntry(id, Entry.NEVER, 0, false);
    }

    /** Dead-letters a new message that the full queue rejected. */
    public void turnAway(Entry entry) {
        evictions.discard(entry, DeathReason.MAXLEN);
    }

    /** Delivers the message without storing it, if the queue is empty and its next consumer uses auto-ack. */
    @Override
    public boolean passThrough(Message message) {
        boolean passed = dispatcher.passThrough(message);
        published += passed ? 1 : 0;
        return passed;
    }

    public void enqueue(Entry entry) {
        published++;
        QueueWatcher watcher = host.watcher();
        if (watcher != null) {
            watcher.arrived(name(), entry.sequence(), store.load(entry).message());
        }
        if (!dispatcher.deliverAtOnce(entry)) {
            ready.add(entry, entry.priority());
            evictions.dropOverflow();
            if (entry.dueAtMillis() != Entry.NEVER) {
                evictions.dropExpired();
            }
        }
    }

    /**
     * Restores the journal's entries. Those that were unacknowledged become ready, so the length limit is not applied
     * yet.
     */
    public void restore(List<Entry> entries) {
        entries.forEach(entry -> ready.add(entry, entry.priority()));
        dispatchLater();
    }

    @Override
    public void dispatch() {
        dispatcher.dispatch();
    }

    /** Whether a get must wait, because the next body is large and {@link mqsh.store.BodiesInFlight} is full. */
    public boolean isHeadHeldUp() {
        Entry head = ready.head();
        return head != null && !store.maySend(head);
    }

    public @Nullable QueueDelivery get(boolean autoAck) {
        touch();
        do {
            evictions.dropExpired();
        } while (evictions.isBehind());
        Entry head = ready.head();
        return head == null ? null : dispatcher.takeHead(head, autoAck);
    }

    @Override
    public Stream<WaitingMessage> browse() {
        return ready.inOrder()
                .map(entry -> new WaitingMessage(
                        entry.sequence(), () -> store.load(entry).message()));
    }

    @Override
    public int take(Set<Long> ids) {
        List<Entry> taken = ready.removeAll(ids);
        taken.forEach(store::settle);
        dispatcher.delivered += taken.size();
        acknowledged += taken.size();
        // The new head may have expired.
        dispatchLater();
        return taken.size();
    }

    @Override
    public void acknowledge(Entry entry) {
        dispatcher.noLongerUnacknowledged(entry);
        acknowledged++;
        store.settle(entry);
    }

    @Override
    public void reject(Entry entry, boolean failed) {
        dispatcher.noLongerUnacknowledged(entry);
        if (failed) {
            store.failed(entry);
        }
        evictions.discard(entry, DeathReason.REJECTED);
    }

    @Override
    public void requeue(Entry entry, boolean failed) {
        dispatcher.noLongerUnacknowledged(entry);
        if (isDeleted()) {
            store.settle(entry);
            return;
        }
        if (failed) {
            store.failed(entry);
        }
        makeReadyAgain(entry, failed);
        evictions.requeued();
        dispatchLater();
    }

    /**
     * After a restart, takes a message that was being dead-lettered out of the ready ones. Call {@link #deadLetterLeft}
     * later.
     */
    public @Nullable Entry resumeDeadLetter(long sequence) {
        List<Entry> found = ready.removeAll(Set.of(sequence));
        found.forEach(evictions::deadLetterBegan);
        return found.isEmpty() ? null : found.get(0);
    }

    /** The virtual host has republished the dead letter, or dropped it. */
    public void deadLetterLeft(Entry entry) {
        evictions.deadLetterLeft(entry);
    }

    @Override
    public void addConsumer(QueueConsumer consumer) {
        consumers.add(consumer);
        touch();
        dispatchLater();
    }

    @Override
    public void removeConsumer(QueueConsumer consumer) {
        consumers.remove(consumer);
        touch();
        dispatchLater();
    }

    @Override
    public void wake(QueueConsumer consumer) {
        if (consumers.wake(consumer)) {
            dispatchLater();
        }
    }

    @Override
    public int purge() {
        int count = ready.size();
        scheduler.longWork().begin(ready.clear(store::settle));
        return count + host.dropStuckDeadLetters(this);
    }

    @Override
    int dropEverything() {
        evictions.stop();
        queueExpiry.cancel();
        return purge();
    }

    /** Writes the messages that are in memory alone to the journal. */
    public void save() {
        ready.forEach(store::save);
    }

    final void dispatchLater() {
        if (ready.size() > 0) {
            dispatching.schedule();
        }
    }
}
