package mqsh.store;

import java.io.IOException;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the store's changes into records, and compacts. Compaction always takes the oldest file, copies what is live
 * to the end and deletes it. A record that says "this is gone" is newer than its subject, so it never needs copying.
 */
final class Journal {
    final SegmentLog log;

    private @Nullable MarkRecord marks;

    Journal(SegmentLog log) {
        this.log = log;
    }

    void write(StoredMessage message, Envelope content) {
        MessageRecord.write(log.begin(RecordType.MESSAGE), message, content);
        log.end(message);
    }

    Envelope read(StoredMessage message) {
        Envelope cached = message.cached;
        if (cached != null) {
            return cached;
        }
        Segment segment = Objects.requireNonNull(message.segment);
        try {
            return MessageRecord.readContent(log.read(segment, message.offset, message.size));
        } catch (InvalidValueException e) {
            throw new StoreException("the journal is damaged: in " + segment.path + ", the record at byte "
                    + message.offset + " cannot be read: " + e.getMessage());
        }
    }

    void define(StoredDefinition definition) {
        log.begin(RecordType.DEFINED).int64(definition.id).bytes(definition.encoded);
        log.end(definition);
        log.wantSync();
    }

    void undefine(StoredDefinition definition) {
        definition.drop();
        log.begin(RecordType.UNDEFINED).int64(definition.id);
        log.end(null);
        log.wantSync();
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

    private void writeMarks() {
        if (marks != null) {
            log.begin(marks.type).bytes(marks.payload.array(), 0, marks.payload.size());
            log.end(null);
            marks = null;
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
        // A copy that stopped half way would hold up every acknowledgement behind it.
        return (oldest.liveBytes <= oldest.size / 16 || log.usage.bytes - live > tolerated)
                && log.space.makeRoomFor(oldest.liveBytes);
    }

    /** Leaves no byte of the present files, and so none of their damage. */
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
            } else {
                define((StoredDefinition) record);
            }
        }
        log.retireOldest();
    }
}
