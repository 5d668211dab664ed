package mqsh.queue;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.QueueDefinition;
import mqsh.model.QueueSettings;
import mqsh.model.QueueSettings.Overflow;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import mqsh.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/** A queue. Each of its entries is ready, or out with a client, until it is settled or handed to the host as dead. */
public final class MessageQueue {
    private final long id;
    private final QueueDefinition definition;
    private final boolean quorum;
    private final QueueHost host;
    private final MessageStore store;
    private final Timers timers;
    private final Timers.Timer messageExpiry;
    private final Timers.Timer queueExpiry;
    private final ReadyEntries ready = new ReadyEntries();
    private final Consumers consumers;
    private QueueSettings settings;
    private boolean dispatchPending;
    private boolean requeuedSinceDispatch;
    private boolean deleted;
    private int unacknowledged;
    private long unacknowledgedBytes;
    private long published;
    private long delivered;
    private long redelivered;
    private long acknowledged;

    public MessageQueue(
            long id,
            QueueDefinition definition,
            QueueSettings settings,
            QueueHost host,
            MessageStore store,
            Timers timers) {
        this.id = id;
        this.definition = definition;
        this.quorum = definition.isQuorum();
        this.settings = settings;
        this.host = host;
        this.store = store;
        this.timers = timers;
        this.consumers = new Consumers(settings.singleActiveConsumer());
        this.messageExpiry = timers.create(this::dispatch);
        this.queueExpiry = timers.create(() -> host.expired(this));
        touch();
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

    public Set<Consumer> consumers() {
        return consumers.all();
    }

    public boolean isActive(Consumer consumer) {
        return consumers.isActive(consumer);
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
    public void touch() {
        boolean expires = settings.expiresMillis() != QueueSettings.UNLIMITED
                && consumers().isEmpty();
        queueExpiry.armAt(expires ? timers.nowMillis() + settings.expiresMillis() : Entry.NEVER);
    }

    /** Whether the queue is full and turns newcomers away. */
    public boolean refuses(int bodySize) {
        return settings.overflow() != Overflow.DROP_HEAD
                && (ready.size() >= settings.maxLength() || ready.bytes() + bodySize > settings.maxLengthBytes());
    }

    /** The entry to {@link #enqueue} once the message is committed. */
    public Entry entryFor(StoredMessage message, MessageProperties properties, long ownTtlMillis) {
        long ttlMillis = Math.min(ownTtlMillis, settings.messageTtlMillis());
        int priority = settings.maxPriority() == 0 ? 0 : Math.min(properties.priority(), settings.maxPriority());
        return message.addEntry(
                id,
                ttlMillis == QueueSettings.UNLIMITED ? Entry.NEVER : timers.nowMillis() + ttlMillis,
                quorum ? QuorumRules.priority(properties) : priority,
                quorum || (properties.persistent() && definition.durable() && !definition.exclusive()));
    }

    public void enqueue(Entry entry) {
        published++;
        QueueWatcher watcher = host.watcher();
        if (watcher != null) {
            watcher.arrived(name(), entry.sequence(), store.load(entry).message());
        }
        if (dispatchPending) {
            dispatch();
        }
        // A waiting consumer gets the message even if its time to live is zero.
        Consumer waiting = ready.size() == 0 ? consumers.next() : null;
        if (waiting != null) {
            waiting.deliver(handOut(entry, store.load(entry).message(), waiting.autoAck()));
            return;
        }
        ready.add(entry);
        dropOverflow();
        if (entry.dueAtMillis() != Entry.NEVER) {
            dropExpired();
        }
    }

    /** Takes back what the journal held. Entries that were out count as ready, so no length limit is applied yet. */
    public void restore(List<Entry> entries) {
        entries.forEach(ready::add);
        dispatchLater();
    }

    /** Delivers for as long as there are messages and consumers with room. */
    public void dispatch() {
        dispatchPending = false;
        if (requeuedSinceDispatch) {
            // Once for all that came back together: one by one, a limit in bytes could drop more than it must.
            requeuedSinceDispatch = false;
            dropOverflow();
        }
        dropExpired();
        for (Entry head = ready.head(); head != null; head = ready.head()) {
            Consumer consumer = consumers.next();
            if (consumer == null) {
                return;
            }
            consumer.deliver(takeHead(head, consumer.autoAck()));
        }
    }

    public @Nullable Delivery get(boolean autoAck) {
        touch();
        dropExpired();
        Entry head = ready.head();
        return head == null ? null : takeHead(head, autoAck);
    }

    /** The ready messages in the order of their delivery. Looking is neither a delivery nor a use of the queue. */
    public Stream<Waiting> browse() {
        return ready.inOrder()
                .map(entry -> new Waiting(entry.sequence(), () -> store.load(entry).message()));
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

    public void reject(Entry entry, boolean failure) {
        cameBack(entry);
        if (failure) {
            store.failed(entry);
        }
        discard(entry, DeathReason.REJECTED);
    }

    /** A failure counts toward a quorum queue's delivery limit. */
    public void requeue(Entry entry, boolean failure) {
        cameBack(entry);
        if (failure) {
            store.failed(entry);
        }
        if (deleted || entry.failures() > settings.deliveryLimit()) {
            discard(entry, DeathReason.DELIVERY_LIMIT);
        } else {
            ready.requeue(entry);
            requeuedSinceDispatch = true;
            dispatchLater();
        }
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
        ready.forEach(store::settle);
        ready.clear();
        return count;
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

    private Delivery takeHead(Entry head, boolean autoAck) {
        // Loaded first, so that a failure to read it leaves it in the queue.
        Message message = store.load(head).message();
        ready.remove(head);
        Delivery delivery = handOut(head, message, autoAck);
        dropExpired();
        return delivery;
    }

    private Delivery handOut(Entry entry, Message message, boolean autoAck) {
        boolean again = entry.deliveries() > 0;
        Delivery delivery =
                new Delivery(entry, again && quorum ? QuorumRules.withCounts(message, entry) : message, again);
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
                && (ready.size() > settings.maxLength() || ready.bytes() > settings.maxLengthBytes());
    }

    private void discard(Entry entry, DeathReason reason) {
        if (deleted || settings.deadLetterExchange() == null) {
            store.settle(entry);
        } else {
            host.deadLetter(this, entry, reason);
        }
    }

    private void dispatchLater() {
        if (!dispatchPending && ready.size() > 0) {
            dispatchPending = true;
            host.dispatchLater(this);
        }
    }
}
