package mqsh.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.FieldReader;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the store's changes into records, and compacts. Compaction always takes the oldest file, copies its live
 * records to the end and deletes the file. A record of a removal is always newer than what it removes, so it never
 * needs copying.
 */
final class Journal {
    final SegmentLog log;
    final StreamBlocks streams = new StreamBlocks(this);
    private @Nullable MarkRecord marks;

    /**
     * The size of the stream messages that are still in memory. Their blocks are appended before the log is next
     * written.
     */
    private long pendingStreamBytes;

    Journal(SegmentLog log) {
        this.log = log;
    }

    void write(StoredMessage message, Envelope content) {
        MessageRecord.write(log.begin(RecordType.MESSAGE), message, content);
        end(message);
    }

    Envelope read(StoredMessage message) {
        Envelope cached = message.cached;
        if (cached != null) {
            return cached;
        }
        Segment segment = Objects.requireNonNull(message.segment);
        try {
            return MessageRecord.readContent(new FieldReader(log.read(segment, message.offset, message.size)));
        } catch (InvalidValueException e) {
            throw new StoreException("the journal is damaged: in " + segment.path + ", the record at byte "
                    + message.offset + " cannot be read: " + e.getMessage());
        }
    }

    /**
     * Stream blocks are appended first, because a record that a dead letter has reached a stream must follow the
     * message itself.
     */
    void define(StoredDefinition definition) {
        appendStreamBlocks();
        log.begin(RecordType.DEFINED).int64(definition.id).bytes(definition.encoded);
        end(definition);
        wantSync();
    }

    /** Pending marks are appended first, because the record of a dead letter's progress must outlast its message. */
    void undefine(StoredDefinition definition) {
        writeMarks();
        definition.drop();
        log.begin(RecordType.UNDEFINED).int64(definition.id);
        end(null);
        wantSync();
    }

    void wantSync() {
        log.wantSync(pendingStreamBytes);
    }

    void expectStreamBytes(int streamBytes) {
        pendingStreamBytes += streamBytes;
        wantSync();
        writeIfFull();
    }

    void append(StreamBlock block, ByteBuffer messages) {
        block.writeRecord(log.begin(RecordType.STREAM_BLOCK), messages);
        log.end(block);
    }

    ByteBuffer read(StreamBlock block) {
        return StreamBlock.messagesIn(log.read(Objects.requireNonNull(block.segment), block.offset, block.size));
    }

    /**
     * The stream's newest block is appended first, because after the trim it may be the only record of the next offset.
     */
    void trimStream(long id, long offset) {
        appendStreamBlocks();
        log.begin(RecordType.STREAM_TRIMMED).int64(id).int64(offset);
        end(null);
    }

    private void appendStreamBlocks() {
        streams.writeOut();
        pendingStreamBytes = 0;
    }

    private void end(@Nullable JournalItem subject) {
        log.end(subject);
        writeIfFull();
    }

    private void writeIfFull() {
        if (log.isFull(pendingStreamBytes)) {
            appendStreamBlocks();
            log.flush();
        }
    }

    void mark(RecordType type, Entry entry) {
        if (marks == null || !marks.takes(type, entry)) {
            writeMarks();
            marks = new MarkRecord(type, entry.queueId());
        }
        marks.add(entry);
    }

    void note(RecordType type) {
        writeMarks();
        log.begin(type);
        log.end(null);
    }

    /** Stream blocks are appended first, so that a dead letter is in its stream before it is settled in its queue. */
    private void writeMarks() {
        appendStreamBlocks();
        if (marks != null) {
            log.begin(marks.type).bytes(marks.payload.array(), 0, marks.payload.size());
            marks = null;
            end(null);
        }
    }

    /** Compacts at most one file, so that clients are served in between. */
    void flush() {
        writeMarks();
        if (compactionIsDue()) {
            compactOldest();
        }
        log.flush();
    }

    /** Keeps the files under twice the live data plus two segments, and much closer when the disk is nearly full. */
    boolean compactionIsDue() {
        Segment oldest = log.oldest();
        if (oldest == null || log.failure() != null) {
            return false;
        }
        long live = log.usage.liveBytes;
        long tolerated = log.space.isLow() ? live / 16 + log.segmentBytes / 4 : live + 2L * log.segmentBytes;
        // Room is checked first, because a copy that filled the disk half way would hold up every later
        // acknowledgement.
        return (oldest.liveBytes <= oldest.size / 16 || log.usage.bytes - live > tolerated)
                && log.space.makeRoomFor(oldest.liveBytes);
    }

    /** Copies all live records into new files and deletes the old ones, so that no damage remains after a salvage. */
    void rewriteAll() throws IOException {
        log.roll();
        long end = log.headNumber();
        for (Segment oldest = log.oldest(); oldest != null && oldest.number < end; oldest = log.oldest()) {
            compactOldest();
        }
        log.syncNow();
    }

    private void compactOldest() {
        for (JournalItem record : Objects.requireNonNull(log.oldest()).liveRecords()) {
            if (record instanceof StoredMessage message) {
                write(message, read(message));
            } else if (record instanceof StreamBlock block) {
                append(block, read(block));
                writeIfFull();
            } else {
                define((StoredDefinition) record);
            }
        }
        log.retireOldest();
    }
}
