package mqsh.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Consumer;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each message from its publication until every queue has settled it, and counts the memory that this takes. With
 * a journal, durable messages are written at once, and any message that does not fit the cache is kept only on disk.
 */
public final class MessageStore {
    // Generous estimates of the memory that the objects around a message's bytes take.
    /** An entry, its slot in a queue, and the object that a session or a dead-letter publisher may keep for it. */
    private static final int ENTRY_BYTES = 104;

    private static final int MESSAGE_BYTES = 56;
    private static final int CONTENT_BYTES = 256;
    private static final int KEY_BYTES = 64;

    private static final int MEASURED_FROM_BYTES = 256 << 10;

    private final @Nullable Journal journal;
    private final StreamBlocks streams;
    private final long cacheLimitBytes;
    private final Annotations annotations = new Annotations(this);
    private final RecentReads recent = new RecentReads();
    private final BodiesInFlight inFlight = new BodiesInFlight();
    private final Map<Long, NavigableMap<Long, StreamBlock>> unclaimedStreams;
    private Recovery recovered;
    private long lastId;
    private long indexBytes;
    private long cachedBytes;

    private MessageStore(@Nullable Journal journal, Recovery recovered, long cacheLimitBytes) {
        this.journal = journal;
        this.streams = journal == null ? new StreamBlocks(null) : journal.streams;
        this.unclaimedStreams = recovered.streams;
        this.recovered = recovered;
        this.cacheLimitBytes = cacheLimitBytes;
        this.lastId = recovered.highestId;
    }

    public static MessageStore inMemory() {
        return new MessageStore(null, new Recovery(), Long.MAX_VALUE);
    }

    /**
     * Locks the folder and replays its journal.
     *
     * @param synced runs on another thread whenever {@link #synced()} may have moved
     * @param notices hears of anything that was cut off or skipped
     */
    public static MessageStore open(StoreOptions options, Runnable synced, Consumer<String> notices) {
        try {
            DataFolder folder = DataFolder.open(options.folder());
            try {
                Recovery recovered = new Recovery(folder, options.salvage(), notices);
                Journal journal = new Journal(new SegmentLog(folder, recovered, options.segmentBytes(), synced));
                if (recovered.salvaged) {
                    journal.rewriteAll();
                }
                return new MessageStore(journal, recovered, options.cacheBytes());
            } catch (IOException | RuntimeException e) {
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StoreException("cannot use the data folder " + options.folder(), e);
        }
    }

    /** Returns what the journal held. Call it once, before anything else. */
    public RestoredState restore() {
        Recovery from = recovered;
        recovered = new Recovery();
        List<StoredDefinition> definitions = annotations.restore(from);
        Map<Long, List<Entry>> byQueue = new HashMap<>();
        for (StoredMessage message : from.messages()) {
            indexBytes += MESSAGE_BYTES + (long) ENTRY_BYTES * message.unsettled;
            for (Entry entry = message.firstEntry, next; entry != null; entry = next) {
                next = entry.next;
                if (entry.durable() || from.suspended) {
                    byQueue.computeIfAbsent(entry.queueId(), unused -> new ArrayList<>())
                            .add(entry);
                } else {
                    settle(entry);
                }
            }
        }
        if (journal != null) {
            journal.note(RecordType.RUNNING);
        }
        return new RestoredState(definitions, byQueue, from.suspended);
    }

    /** The messages of the stream with this id: those that the journal held, or none. */
    public StreamLog openStream(long id) {
        Map<Long, StreamBlock> blocks = unclaimedStreams.remove(id);
        return new StreamLog(id, streams, blocks == null ? List.of() : blocks.values());
    }

    /** After restoring: drops what is left of deleted streams. */
    public void dropUnopenedStreams() {
        unclaimedStreams.values().forEach(blocks -> blocks.values().forEach(StreamBlock::drop));
        unclaimedStreams.clear();
    }

    /** Queues, definitions and messages share one sequence of ids. */
    public long nextId() {
        return ++lastId;
    }

    /** Creates a message. Add its entries, then {@link #commit} it. */
    public StoredMessage prepare(Envelope envelope, boolean deadLettered) {
        StoredMessage message = new StoredMessage(nextId(), envelope.message().body().length, deadLettered);
        message.cached = envelope;
        return message;
    }

    public void commit(StoredMessage message) {
        Envelope content = Objects.requireNonNull(message.cached);
        indexBytes += MESSAGE_BYTES + (long) ENTRY_BYTES * message.unsettled;
        cachedBytes += weight(content);
        if (journal == null) {
            return;
        }
        boolean durable = false;
        for (Entry entry = message.firstEntry; entry != null && !durable; entry = entry.next) {
            durable = entry.durable();
        }
        boolean cacheFull = cachedBytes > cacheLimitBytes && !isCheapToKeep(message, content);
        if (durable || cacheFull) {
            journal.write(message, content);
        }
        if (durable) {
            journal.wantSync();
        }
        if (cacheFull) {
            uncache(message);
            share(message, content);
        }
    }

    public Envelope load(Entry entry) {
        StoredMessage message = entry.message;
        Envelope content = inMemory(message);
        if (content == null) {
            content = Objects.requireNonNull(journal).read(message);
            share(message, content);
        }
        return annotations.applied(entry, content);
    }

    /** Those that came with the settlement that is being applied, once. */
    public FieldTable takeNewAnnotations(Entry entry) {
        return annotations.takeLatest(entry);
    }

    /** Adds headers to the message as this entry's queue has it.  */
    public void annotate(Entry entry, FieldTable headers) {
        annotations.add(entry, headers);
    }

    /** All the headers that {@link #annotate} has added. */
    public FieldTable annotationsOf(Entry entry) {
        return annotations.of(entry);
    }

    /** False while the message's body is large and {@link BodiesInFlight} is full. */
    public boolean maySend(Entry entry) {
        if (entry.bodySize() < BodiesInFlight.SHARED_FROM_BYTES || !inFlight.isFull()) {
            return true;
        }
        Envelope content = inMemory(entry.message);
        return content != null && inFlight.contains(content.message().body());
    }

    public BodiesInFlight inFlight() {
        return inFlight;
    }

    public void delivered(Entry entry) {
        entry.deliveries++;
        mark(RecordType.DELIVERED, entry);
    }

    public void failed(Entry entry) {
        entry.failures++;
        mark(RecordType.FAILED, entry);
    }

    /** Removes the entry for good. The message is dropped with its last entry. */
    public void settle(Entry entry) {
        mark(RecordType.SETTLED, entry);
        annotations.remove(entry);
        entry.message.remove(entry);
        indexBytes -= ENTRY_BYTES;
        if (entry.message.unsettled == 0) {
            indexBytes -= MESSAGE_BYTES;
            uncache(entry.message);
            entry.message.drop();
        }
    }

    /** Writes a message that so far is in memory alone, for {@link #close(boolean)} to keep. */
    public void save(Entry entry) {
        if (journal != null && entry.message.segment == null) {
            journal.write(entry.message, load(entry));
        }
    }

    /** Stores the table under the id. If the id is in use, {@code replaced} must be the definition that has it. */
    public StoredDefinition define(long id, FieldTable table, @Nullable StoredDefinition replaced) {
        StoredDefinition definition = new StoredDefinition(id, table);
        if (replaced != null) {
            replaced.drop();
        }
        if (journal != null) {
            journal.define(definition);
            definition.syncPoint = syncPoint();
        }
        return definition;
    }

    public void undefine(StoredDefinition definition) {
        if (journal != null) {
            journal.undefine(definition);
        }
    }

    /** Hands this batch's records to the operating system, so that they survive the death of this process. */
    public void flush() {
        if (journal != null) {
            journal.flush();
        } else {
            streams.spillIfDue();
        }
    }

    public boolean hasJournal() {
        return journal != null;
    }

    /** Whether another {@link #flush} would free disk space. */
    public boolean wantsCompaction() {
        return journal != null && journal.compactionIsDue();
    }

    /** Every durable change so far is on disk once {@link #synced()} reaches this value. */
    public long syncPoint() {
        return journal == null ? 0 : journal.log.syncWanted();
    }

    public long synced() {
        return journal == null ? 0 : journal.log.synced();
    }

    /** Whether {@link #synced()} will never move again. */
    public boolean syncHasFailed() {
        return journal != null && journal.log.syncHasFailed();
    }

    /** Why the journal cannot be written just now, or null if it can. */
    public @Nullable String writeProblem() {
        IOException failure = journal == null ? null : journal.log.failure();
        return failure == null ? null : "cannot write the journal: " + failure.getMessage();
    }

    public boolean isLowOnDisk() {
        return journal != null && journal.log.space.isLow();
    }

    /** Whether dead letters and delayed messages must wait for the disk too. */
    public boolean isOutOfDisk() {
        return journal != null && (journal.log.space.isVeryLow() || journal.log.failure() != null);
    }

    /** A record that cannot be written holds up all later ones, so a large body is measured against the disk first. */
    public boolean hasDiskFor(int bodyBytes) {
        return journal == null || bodyBytes < MEASURED_FROM_BYTES || journal.log.space.fits(bodyBytes);
    }

    public long memoryBytes() {
        return indexBytes + cachedBytes + inFlight.bytes() + streams.memoryBytes() + annotations.bytes();
    }

    /** When suspending, the next {@link #restore} brings back what is not durable as well. */
    public void close(boolean suspend) {
        streams.close();
        if (journal != null) {
            journal.note(suspend ? RecordType.SUSPENDED : RecordType.RUNNING);
            try {
                journal.log.close();
            } catch (IOException e) {
                throw new StoreException("cannot finish the journal", e);
            }
        }
    }

    /** About how much memory the message takes when it is in this many queues. */
    public static long weight(Envelope envelope, int queues) {
        return weight(envelope) + (long) queues * ENTRY_BYTES;
    }

    private static long weight(Envelope envelope) {
        Message message = envelope.message();
        long bytes = (long) CONTENT_BYTES
                + message.body().length
                + message.properties().storedBytes()
                + message.exchange().length()
                + message.routingKey().length();
        for (int i = 0; i < envelope.extraKeys().size(); i++) {
            bytes += KEY_BYTES + envelope.extraKeys().get(i).length();
        }
        return bytes;
    }

    private void mark(RecordType type, Entry entry) {
        if (journal != null && entry.message.segment != null) {
            journal.mark(type, entry);
        }
    }

    private @Nullable Envelope inMemory(StoredMessage message) {
        return message.cached != null ? message.cached : recent.find(message);
    }

    private void share(StoredMessage message, Envelope content) {
        if (isCheapToKeep(message, content)) {
            message.cached = content;
            cachedBytes += weight(content);
        } else if (message.unsettled > 1) {
            recent.remember(message, content);
        }
    }

    /**
     * Whether to keep a small message of a wide fanout in memory. Evicting it would save little, and make each queue
     * read the whole record, with all its entries.
     */
    private static boolean isCheapToKeep(StoredMessage message, Envelope content) {
        return message.unsettled > 1 && weight(content) < (long) message.unsettled * ENTRY_BYTES / 4;
    }

    private void uncache(StoredMessage message) {
        if (message.cached != null) {
            cachedBytes -= weight(message.cached);
            message.cached = null;
        }
    }
}
