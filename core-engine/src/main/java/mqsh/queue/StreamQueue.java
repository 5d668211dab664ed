package mqsh.queue;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mqsh.model.Message;
import mqsh.model.StreamMessages;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;
import mqsh.store.StreamCursor;
import mqsh.store.StreamLog;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's stream: a log that each consumer reads from where it likes. Only retention removes messages. */
public final class StreamQueue extends MessageQueue {
    private static final int UNITS_PER_APPEND = 2;

    private final StreamLog log;
    private final StreamDeliveryBudget budget;
    private final Deadlines.Timer ageing;
    private final Map<QueueConsumer, Reader> readers = new LinkedHashMap<>();

    /** The readers that may have both prefetch room and something to read, in the order in which they are served. */
    private final ArrayDeque<Reader> inLine = new ArrayDeque<>(1);

    private final Set<Reader> atEnd = new LinkedHashSet<>();
    private long published;
    private long delivered;
    private long acknowledged;

    private static final class Reader {
        final QueueConsumer consumer;
        final StreamReading reading;
        final StreamCursor cursor;

        /** The reader had no prefetch room, so it is in neither {@code inLine} nor {@code atEnd} until it is woken. */
        boolean asleep;

        boolean cancelled;

        Reader(QueueConsumer consumer, StreamReading reading, StreamCursor cursor) {
            this.consumer = consumer;
            this.reading = reading;
            this.cursor = cursor;
        }
    }

    StreamQueue(long id, QueueDefinition definition, QueueSettings settings, QueueHost host) {
        super(definition, settings, host);
        this.log = store.openStream(id);
        this.budget = host.streamDeliveries();
        this.ageing = timers.create(this::dropOldSegments);
        dropOldSegments();
    }

    @Override
    public QueueType type() {
        return QueueType.STREAM;
    }

    /** As on RabbitMQ, every stored message counts as ready, and none as unacknowledged. */
    @Override
    public QueueCounts counts() {
        return new QueueCounts(
                (int) Math.min(log.messages(), Integer.MAX_VALUE),
                0,
                log.bodyBytes(),
                0,
                readers.size(),
                published,
                delivered,
                0,
                acknowledged);
    }

    public int segments() {
        return log.segments();
    }

    @Override
    public long held() {
        return 0;
    }

    @Override
    void reconfigured() {
        applyRetention();
    }

    /** Appends the message, and always returns true. */
    @Override
    public boolean passThrough(Message message) {
        long offset = log.nextOffset();
        Message kept = StreamMessages.asKept(message, offset);
        if (log.append(kept, timers.wallMillis(), timers.nowMillis(), settings().maxSegmentBytes())) {
            applyRetention();
        }
        published++;
        scheduler.spend(UNITS_PER_APPEND + atEnd.size());
        spendOn(message.body().length);
        QueueWatcher watcher = host.watcher();
        if (watcher != null) {
            watcher.arrived(name(), offset, kept);
        }
        if (!atEnd.isEmpty()) {
            inLine.addAll(atEnd);
            atEnd.clear();
            dispatching.schedule();
        }
        return true;
    }

    @Override
    public Set<QueueConsumer> consumers() {
        return Collections.unmodifiableSet(readers.keySet());
    }

    /** RabbitMQ does not count the readers here. */
    @Override
    public int declaredConsumerCount() {
        return 0;
    }

    @Override
    public void addConsumer(QueueConsumer consumer) {
        StreamReading reading = StreamReading.of(consumer.arguments());
        Reader reader = new Reader(consumer, reading, reading.start(log, timers));
        readers.put(consumer, reader);
        inLine.add(reader);
        dispatching.schedule();
    }

    @Override
    public void removeConsumer(QueueConsumer consumer) {
        Reader reader = readers.remove(consumer);
        if (reader != null) {
            reader.cancelled = true;
            atEnd.remove(reader);
        }
    }

    @Override
    public boolean hasMoreFor(QueueConsumer consumer) {
        Reader reader = readers.get(consumer);
        return reader != null && reader.cursor.hasNext();
    }

    @Override
    public void wake(QueueConsumer consumer) {
        Reader reader = readers.get(consumer);
        if (reader != null && reader.asleep) {
            reader.asleep = false;
            // First, because the consumer may have its turn at a shared socket or prefetch, and that lasts for one
            // dispatch.
            inLine.addFirst(reader);
            dispatching.schedule();
        }
    }

    @Override
    public void dispatch() {
        for (int left = inLine.size(); left > 0 && !inLine.isEmpty(); left--) {
            scheduler.spend(1);
            if (!serve(inLine.remove())) {
                dispatching.schedule();
                return;
            }
        }
    }

    /** Delivers to one reader until it is full or at the end. Returns false if the scheduler's turn ended first. */
    private boolean serve(Reader reader) {
        while (!reader.cancelled) {
            if (!reader.cursor.hasNext()) {
                atEnd.add(reader);
                break;
            } else if (!reader.consumer.hasRoom()) {
                reader.asleep = true;
                break;
            } else if (!budget.admits(reader.consumer, dispatching)) {
                inLine.add(reader);
                break;
            } else if (store.inFlight().isFull() && reader.cursor.nextIsLarge()) {
                inLine.add(reader);
                host.whenBodiesAreSent(dispatching);
                break;
            }
            Message message = reader.cursor.next();
            spendOn(message.body().length);
            if (reader.reading.wants(message)) {
                delivered++;
                budget.delivered();
                reader.consumer.deliver(new QueueDelivery(Entry.OF_STREAM, message, false));
            }
            if (scheduler.mustYield()) {
                inLine.add(reader);
                return false;
            }
        }
        return true;
    }

    /** A message's id is its offset. */
    @Override
    public Stream<WaitingMessage> browse() {
        return log.offsets().mapToObj(this::at);
    }

    /** Computes the first offset, so that a long stream is not scanned. */
    @Override
    public Stream<WaitingMessage> browseAfter(long skipped) {
        return LongStream.range(log.nextOffset() - log.messages() + skipped, log.nextOffset())
                .mapToObj(this::at);
    }

    private WaitingMessage at(long offset) {
        return new WaitingMessage(offset, () -> log.read(offset));
    }

    @Override
    public int take(Set<Long> ids) {
        return 0;
    }

    @Override
    public void acknowledge(Entry entry) {
        acknowledged++;
    }

    /** On a stream, a settlement of any kind only frees prefetch. */
    @Override
    public void reject(Entry entry, boolean failed) {}

    @Override
    public void requeue(Entry entry, boolean failed) {}

    @Override
    public void settledBy(@Nullable QueueConsumer consumer) {
        budget.settled();
        super.settledBy(consumer);
        // A reader that the budget stopped is still in line, and may now be below its own allowance.
        if (!inLine.isEmpty()) {
            dispatching.schedule();
        }
    }

    /** Clients cannot purge a stream, but the JUnit extension does between tests. Offsets continue where they were. */
    @Override
    public int purge() {
        int count = counts().ready();
        log.clear();
        return count;
    }

    @Override
    int dropEverything() {
        ageing.cancel();
        inLine.clear();
        log.delete();
        return 0;
    }

    /**
     * As on RabbitMQ, the size limit is checked when a segment begins, and the segment being written is never dropped.
     */
    private void applyRetention() {
        while (log.segments() > 1 && log.bytes() > settings().maxLengthBytes()) {
            log.dropOldestSegment();
        }
        dropOldSegments();
    }

    private void dropOldSegments() {
        while (oldestExpiresAtMillis() <= timers.nowMillis()) {
            log.dropOldestSegment();
        }
        ageing.armAt(oldestExpiresAtMillis());
    }

    private long oldestExpiresAtMillis() {
        long endedAtMillis = log.oldestSegmentEndedAtMillis();
        long maxAgeMillis = settings().maxAgeMillis();
        return endedAtMillis == Entry.NEVER || maxAgeMillis == QueueSettings.UNLIMITED
                ? Entry.NEVER
                : endedAtMillis + maxAgeMillis + 1;
    }
}
