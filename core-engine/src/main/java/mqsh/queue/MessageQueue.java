package mqsh.queue;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.model.policy.QueueSettings.Overflow;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import mqsh.store.BodiesInFlight;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/**
 * A queue of any {@link QueueType}. Each of its entries is ready, out with a client, or with the host as a dead letter,
 * until it is settled. The kinds differ in the methods that they override.
 */
public abstract sealed class MessageQueue permits ClassicQueue, QuorumQueue {
    private static final int BYTES_PER_WORK_UNIT = 512;

    final MessageStore store;
    final Deadlines timers;
    final ReadyEntries ready = new ReadyEntries();
    final Consumers consumers;
    private final long id;
    private final QueueHost host;
    private final Scheduler scheduler;
    private final Job dispatching;
    private final Deadlines.Timer messageExpiry;
    private final Deadlines.Timer queueExpiry;
    private QueueDefinition definition;
    private QueueSettings settings;

    private boolean requeuedSinceDispatch;
    private boolean deleted;
    private int unacknowledged;
    private long unacknowledgedBytes;
    private int deadLetters;
    private long deadLetterBytes;
    private long published;
    private long delivered;
    private long redelivered;
    private long acknowledged;

    MessageQueue(long id, QueueDefinition definition, QueueSettings settings, QueueHost host, Consumers consumers) {
        this.id = id;
        this.definition = definition;
        this.settings = settings;
        this.host = host;
        this.store = host.store();
        this.timers = host.timers();
        this.scheduler = host.scheduler();
        this.consumers = consumers;
        this.dispatching = new Job(scheduler, this::dispatch);
        this.messageExpiry = timers.create(this::dispatch);
        this.queueExpiry = timers.create(() -> host.expired(this));
        touch();
    }

    public abstract QueueType type();

    abstract int priorityOf(MessageProperties properties);

    abstract boolean keepsThroughCrash(MessageProperties properties);

    /** Makes the entry ready again, now or later, or discards it. */
    abstract void putBack(Entry entry, boolean failed);

    /** The message as a client gets it after its first delivery. */
    Message redelivered(Message message, Entry entry) {
        return message;
    }

    /** For a dead letter that goes straight to a waiting consumer. */
    boolean arrivesRedelivered(Entry entry) {
        return false;
    }

    /** Messages that are rejected together leave in the order of this, and then of their delivery. */
    public int rejectionOrder(Entry entry) {
        return 0;
    }

    void served(Consumer consumer) {}

    /** Whether messages that come back can push others out although a consumer has room. */
    boolean limitsBeforeRedelivering() {
        return true;
    }

    /** What counts toward the limit on length. */
    long length() {
        return (long) ready.size() + (settings.deadLettersAtLeastOnce() ? deadLetters : 0);
    }

    long lengthBytes() {
        return ready.bytes() + (settings.deadLettersAtLeastOnce() ? deadLetterBytes : 0);
    }

    /** Zero means no limit. */
    public int prefetchFor(int asked) {
        return asked;
    }

    /** How long a delivery may stay unsettled, given what its consumer asked for. */
    public long consumerTimeoutMillis(@Nullable Long asked) {
        return QueueSettings.UNLIMITED;
    }

    /** What the answer to a declaration says. */
    public int declaredConsumerCount() {
        return consumers().size();
    }

    /** Ready, unacknowledged, or waiting to be retried or dead-lettered. */
    public long held() {
        return length() + unacknowledged + (settings.deadLettersAtLeastOnce() ? 0 : deadLetters);
    }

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

    public QueueCounts counts() {
        return new QueueCounts(
                ready.size(),
                unacknowledged,
                ready.bytes(),
                unacknowledgedBytes,
                consumers().size(),
                published,
                delivered,
                redelivered,
                acknowledged);
    }

    public final Set<Consumer> consumers() {
        return consumers.all();
    }

    public boolean isActive(Consumer consumer) {
        return consumers.isActive(consumer);
    }

    /** The same queue with other arguments, of those that a policy could change too. */
    public void redefine(QueueDefinition changed, QueueSettings itsSettings) {
        definition = changed;
        reconfigure(itsSettings);
    }

    /** Messages already here keep the expiry they were given. */
    public void reconfigure(QueueSettings changed) {
        if (!changed.equals(settings)) {
            settings = changed;
            touch();
            dropOverflow();
        }
    }

    /** Restarts the time after which an unused queue expires. */
    public final void touch() {
        boolean expires = settings.expiresMillis() != QueueSettings.UNLIMITED
                && consumers().isEmpty();
        queueExpiry.armAt(expires ? timers.nowMillis() + settings.expiresMillis() : Entry.NEVER);
    }

    /** Whether the queue is full and turns newcomers away. */
    public boolean refuses(int bodySize) {
        return settings.overflow() != Overflow.DROP_HEAD
                && (length() >= settings.maxLength() || lengthBytes() + bodySize > settings.maxLengthBytes());
    }

    /** The entry to {@link #enqueue} once the message is committed. */
    public Entry entryFor(StoredMessage message, MessageProperties properties, long ownTtlMillis) {
        long ttlMillis = Math.min(ownTtlMillis, settings.messageTtlMillis());
        long dueAtMillis = ttlMillis == QueueSettings.UNLIMITED ? Entry.NEVER : timers.nowMillis() + ttlMillis;
        return message.addEntry(id, dueAtMillis, priorityOf(properties), keepsThroughCrash(properties));
    }

    /** The entry to {@link #turnAway} once the message is committed. */
    public Entry refusedEntryFor(StoredMessage message) {
        return message.addEntry(id, Entry.NEVER, 0, false);
    }

    /** Dead-letters a newcomer that found the queue full. */
    public void turnAway(Entry entry) {
        discard(entry, DeathReason.MAXLEN);
    }

    /** Gives the message to a consumer that settles it at once, if one is next, so that it is never stored. */
    public boolean passThrough(Message message) {
        Consumer next = consumers.alone();
        if (next == null
                || !next.autoAck()
                || ready.size() > 0
                || message.body().length >= BodiesInFlight.SHARED_FROM_BYTES
                || refuses(message.body().length)
                || host.watcher() != null
                || !next.hasRoom()) {
            return false;
        }
        published++;
        delivered++;
        scheduler.spend(1 + message.body().length / BYTES_PER_WORK_UNIT);
        next.deliverSettled(message);
        return true;
    }

    public void enqueue(Entry entry) {
        published++;
        QueueWatcher watcher = host.watcher();
        if (watcher != null) {
            watcher.arrived(name(), entry.sequence(), store.load(entry).message());
        }
        if (dispatching.isScheduled()) {
            dispatch();
        }
        // A waiting consumer gets the message even if its time to live is zero.
        Consumer waiting = ready.size() == 0 ? consumers.next() : null;
        if (waiting != null && maySend(entry)) {
            deliver(waiting, handOut(entry, store.load(entry).message(), waiting.autoAck(), arrivesRedelivered(entry)));
            return;
        }
        ready.add(entry, entry.priority());
        dropOverflow();
        if (entry.dueAtMillis() != Entry.NEVER) {
            dropExpired();
        }
    }

    /** Takes back what the journal held. Entries that were out count as ready, so no length limit is applied yet. */
    public void restore(List<Entry> entries) {
        entries.forEach(entry -> ready.add(entry, entry.priority()));
        dispatchLater();
    }

    /** Delivers for as long as there are messages, consumers with room, and time. */
    public void dispatch() {

        if (limitsBeforeRedelivering()) {
            limitRequeued();
        }
        dropExpired();
        for (Entry head = ready.head(); head != null; head = ready.head()) {
            Consumer consumer = consumers.next();
            if (consumer == null || !maySend(head)) {
                break;
            }
            deliver(consumer, takeHead(head, consumer.autoAck()));
            if (scheduler.mustYield()) {
                dispatchLater();
                return;
            }
        }
        limitRequeued();
    }

    /** Once for all that came back together: one by one, a limit in bytes could drop more than it must. */
    private void limitRequeued() {
        if (requeuedSinceDispatch) {
            requeuedSinceDispatch = false;
            dropOverflow();
        }
    }

    /** Whether a get would have to add a large body to too many that are on their way to clients. */
    public boolean isHeadHeldUp() {
        Entry head = ready.head();
        return head != null && !store.maySend(head);
    }

    public @Nullable QueueDelivery get(boolean autoAck) {
        touch();
        dropExpired();
        Entry head = ready.head();
        return head == null ? null : takeHead(head, autoAck);
    }

    /** The ready messages in the order of their delivery. Looking is neither a delivery nor a use of the queue. */
    public Stream<WaitingMessage> browse() {
        return ready.inOrder()
                .map(entry -> new WaitingMessage(
                        entry.sequence(), () -> store.load(entry).message()));
    }

    /** Takes those of these messages that are ready, leaves the others untouched, and returns how many it took. */
    public int take(Set<Long> ids) {
        List<Entry> taken = ready.removeAll(ids);
        taken.forEach(store::settle);
        delivered += taken.size();
        acknowledged += taken.size();
        // The new head may have expired.
        dispatchLater();
        return taken.size();
    }

    public void acknowledge(Entry entry) {
        cameBack(entry);
        acknowledged++;
        store.settle(entry);
    }

    public void reject(Entry entry, boolean failed) {
        cameBack(entry);
        if (failed) {
            store.failed(entry);
        }
        discard(entry, DeathReason.REJECTED);
    }

    /** {@code failed}, here and above: the delivery counts toward a limit, in a queue that has one. */
    public void requeue(Entry entry, boolean failed) {
        cameBack(entry);
        if (deleted) {
            store.settle(entry);
            return;
        }
        if (failed) {
            store.failed(entry);
        }
        putBack(entry, failed);
        requeuedSinceDispatch = true;
        dispatchLater();
    }

    /** After each of the three above. There is no consumer for a message that came from a get. */
    public void settledBy(@Nullable Consumer consumer) {
        if (consumer != null) {
            wake(consumer);
        }
    }

    /** The host has republished the entry, or given it up. */
    public void deadLetterLeft(Entry entry) {
        deadLetters--;
        deadLetterBytes -= entry.bodySize();
        store.settle(entry);
    }

    public void addConsumer(Consumer consumer) {
        consumers.add(consumer);
        touch();
        dispatchLater();
    }

    public void removeConsumer(Consumer consumer) {
        consumers.remove(consumer);
        touch();
        dispatchLater();
    }

    /** The consumer may have room again. */
    public void wake(Consumer consumer) {
        if (consumers.wake(consumer)) {
            dispatchLater();
        }
    }

    /** Drops the ready messages, and returns how many there were. */
    public int purge() {
        int count = ready.size();
        scheduler.spend(count);
        ready.forEach(store::settle);
        ready.clear();
        return count + host.dropStuckDeadLetters(this);
    }

    public int delete() {
        deleted = true;
        for (Consumer consumer : List.copyOf(consumers())) {
            consumers.remove(consumer);
            consumer.queueDeleted();
        }
        messageExpiry.cancel();
        queueExpiry.cancel();
        return purge();
    }

    /** Writes the messages that are in memory alone to the journal. */
    public void save() {
        ready.forEach(store::save);
    }

    private boolean maySend(Entry entry) {
        boolean may = store.maySend(entry);
        if (!may) {
            host.whenBodiesAreSent(dispatching);
        }
        return may;
    }

    private void deliver(Consumer consumer, QueueDelivery delivery) {
        consumer.deliver(delivery);
        served(consumer);
    }

    private QueueDelivery takeHead(Entry head, boolean autoAck) {
        // Loaded first, so that a failure to read it leaves it in the queue.
        Message message = store.load(head).message();
        ready.remove(head);
        QueueDelivery delivery = handOut(head, message, autoAck, head.deliveries() > 0 || head.failures() > 0);
        dropExpired();
        return delivery;
    }

    private QueueDelivery handOut(Entry entry, Message message, boolean autoAck, boolean again) {

        QueueDelivery delivery = new QueueDelivery(entry, again ? redelivered(message, entry) : message, again);
        scheduler.spend(1 + entry.bodySize() / BYTES_PER_WORK_UNIT);
        QueueWatcher watcher = host.watcher();
        if (watcher != null) {
            watcher.handedOut(name(), entry.sequence(), message);
        }
        delivered++;
        redelivered += again ? 1 : 0;
        if (autoAck) {
            store.settle(entry);
        } else {
            store.delivered(entry);
            unacknowledged++;
            unacknowledgedBytes += entry.bodySize();
        }
        return delivery;
    }

    private void cameBack(Entry entry) {
        unacknowledged--;
        unacknowledgedBytes -= entry.bodySize();
    }

    private void dropExpired() {
        Entry first = ready.firstToExpire();
        for (; first != null && first.dueAtMillis() != Entry.NEVER; first = ready.firstToExpire()) {
            if (first.dueAtMillis() > timers.nowMillis()) {
                messageExpiry.armBy(first.dueAtMillis());
                return;
            }
            ready.remove(first);
            discard(first, DeathReason.EXPIRED);
        }
    }

    private void dropOverflow() {
        for (Entry head = ready.head(); head != null && overflows(); head = ready.head()) {
            ready.remove(head);
            discard(head, DeathReason.MAXLEN);
            dropExpired();
        }
    }

    private boolean overflows() {
        return settings.overflow() == Overflow.DROP_HEAD
                && (length() > settings.maxLength() || lengthBytes() > settings.maxLengthBytes());
    }

    final void discard(Entry entry, DeathReason reason) {
        scheduler.spend(1);
        if (deleted || settings.deadLetterExchange() == null) {
            store.settle(entry);
        } else {
            deadLetters++;
            deadLetterBytes += entry.bodySize();
            host.deadLetter(this, entry, reason);
        }
    }

    final void dispatchLater() {
        if (ready.size() > 0) {
            dispatching.schedule();
        }
    }
}
