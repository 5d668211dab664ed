package mqsh.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import mqsh.model.FieldWriter;
import org.jspecify.annotations.Nullable;

/**
 * Appends records to a sequence of files. Records gather in a buffer and stay there, readable, until a write succeeds,
 * so a full disk delays them and loses none. A position counts the bytes appended since the log was opened.
 */
final class SegmentLog implements Closeable {
    private static final int WRITE_BYTES = 512 << 10;
    private static final int MIN_WRITE_BYTES = 8 << 10;

    final Segment.Usage usage;
    final DiskSpace space;
    final int segmentBytes;

    private final DataFolder folder;
    private final Deque<Segment> segments;
    private final int writeBytes;
    private final Syncer syncer;
    private final RecordFraming framing = new RecordFraming();
    private final SegmentReader reader = new SegmentReader();
    private final FieldWriter buffer = new FieldWriter();
    private final List<Path> retired = new ArrayList<>();
    private RandomAccessFile headFile;
    private int recordStart;
    private boolean recordIsOpen;
    private long written;
    private long syncWanted;
    private long spaceCheckedAt = -WRITE_BYTES;

    private @Nullable IOException writeFailure;

    SegmentLog(DataFolder folder, Recovery recovered, int segmentBytes, Runnable progress) throws IOException {
        this.folder = folder;
        this.segments = recovered.segments;
        this.usage = recovered.usage;
        this.space = new DiskSpace(folder.path);
        this.segmentBytes = space.segmentBytes(segmentBytes);
        this.writeBytes = Math.max(MIN_WRITE_BYTES, Math.min(WRITE_BYTES, this.segmentBytes / 8));
        this.syncer = new Syncer(progress);
        if (segments.isEmpty()) {
            segments.add(new Segment(1, folder.segmentPath(1), usage));
        }
        headFile = openForAppending(segments.getLast().path);
        if (segments.getLast().size == 0) {
            RecordFraming.writeFileHeader(buffer);
        }
    }

    /** The caller writes the rest of the payload, then calls {@link #end}. */
    FieldWriter begin(RecordType type) {
        dropOpenRecord();
        recordIsOpen = true;
        recordStart = buffer.size();
        return buffer.int64(0).uint32(0).octet(type.code);
    }

    void end(@Nullable JournalItem subject) {
        Segment head = segments.getLast();
        int offset = head.size + recordStart;
        framing.seal(buffer.array(), recordStart, buffer.size(), head.number, offset);
        recordIsOpen = false;
        if (subject != null) {
            subject.placeIn(head, offset, buffer.size() - recordStart);
        }
    }

    /** Whether it is time for a {@link #flush}, counting {@code comingBytes} that are about to be appended. */
    boolean isFull(long comingBytes) {
        return buffer.size() + comingBytes >= writeBytes && writeFailure == null;
    }

    /**
     * Requests a sync of everything appended so far, and of {@code comingBytes} that will be appended before the next
     * flush.
     */
    void wantSync(long comingBytes) {
        syncWanted = written + buffer.size() + comingBytes;
    }

    long syncWanted() {
        return syncWanted;
    }

    long synced() {
        return syncer.synced();
    }

    /** Writes the buffer out. A failure is remembered, and the next call tries again. */
    void flush() {
        writeAndRoll();
        if (writeFailure != null && space.spendReserve()) {
            writeAndRoll();
        }
        if (space.isLow() || writeFailure != null || written - spaceCheckedAt >= writeBytes) {
            spaceCheckedAt = written;
            space.measure();
            if (writeFailure == null) {
                space.keepReserve(usage.bytes, segmentBytes);
            }
        }
    }

    private void writeAndRoll() {
        try {
            write();
            if (segments.getLast().size >= segmentBytes || headIsWorthFreeing()) {
                roll();
            }
            writeFailure = null;
        } catch (IOException e) {
            writeFailure = e;
        }
    }

    /** Whether to end the current file early on a full disk, since only an ended file can be compacted. */
    private boolean headIsWorthFreeing() {
        Segment head = segments.getLast();
        return space.isLow()
                && segments.size() == 1
                && head.size - head.liveBytes > Math.max(head.liveBytes, segmentBytes / 64);
    }

    /**
     * Discards a record whose writer threw half way, as for lack of memory. It would read as damage, and keep the
     * broker from starting.
     */
    private void dropOpenRecord() {
        if (recordIsOpen) {
            buffer.truncate(recordStart);
            recordIsOpen = false;
        }
    }

    private void write() throws IOException {
        dropOpenRecord();
        if (buffer.size() > 0) {
            Segment head = segments.getLast();
            headFile.seek(head.size);
            headFile.write(buffer.array(), 0, buffer.size());
            head.grow(buffer.size());
            written += buffer.size();
            buffer.clear();
        }
        if (!retired.isEmpty()) {
            List<Path> files = List.copyOf(retired);
            retired.clear();
            syncer.sync(headFile, written, () -> deleteInOrder(files));
        } else if (syncWanted > syncer.synced() && syncer.isIdle()) {
            syncer.sync(headFile, written, () -> {});
        }
    }

    /**
     * Deletes the oldest first, because a newer file may hold the records that mark an older file's records as dead.
     */
    private void deleteInOrder(List<Path> files) throws IOException {
        for (Path file : files) {
            Files.delete(file);
            folder.sync();
        }
    }

    /** Syncs before it begins the next file, so that only the newest can ever have a torn tail. */
    void roll() throws IOException {
        syncNow();
        long number = segments.getLast().number + 1;
        RandomAccessFile full = headFile;
        headFile = openForAppending(folder.segmentPath(number));
        segments.add(new Segment(number, folder.segmentPath(number), usage));
        RecordFraming.writeFileHeader(buffer);
        full.close();
    }

    void syncNow() throws IOException {
        write();
        syncer.sync(headFile, written, () -> {});
        syncer.awaitIdle();
    }

    private RandomAccessFile openForAppending(Path path) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        folder.sync();
        return file;
    }

    /** The record's payload, after its type. */
    ByteBuffer read(Segment segment, int offset, int size) {
        try {
            int buffered = offset - segment.size;
            byte[] bytes = buffered >= 0
                    ? Arrays.copyOfRange(buffer.array(), buffered, buffered + size)
                    : reader.read(segment, offset, size);
            if (!framing.payloadIsIntact(bytes, 0, framing.recordSize(bytes, 0, segment.number, offset))) {
                throw new StoreException("the journal is damaged: in " + segment.path + ", the record at byte " + offset
                        + " has changed");
            }
            return ByteBuffer.wrap(bytes).position(RecordFraming.HEADER_BYTES + 1);
        } catch (IOException e) {
            throw new StoreException("cannot read " + segment.path, e);
        }
    }

    long headNumber() {
        return segments.getLast().number;
    }

    /** Null while the file being written is the only one. */
    @Nullable
    Segment oldest() {
        return segments.size() > 1 ? segments.getFirst() : null;
    }

    /** Deletes the oldest file once all that is appended so far is on disk. */
    void retireOldest() {
        Segment oldest = segments.removeFirst();
        usage.bytes -= oldest.size;
        begin(RecordType.TRIMMED).int64(segments.getFirst().number);
        end(null);
        retired.add(oldest.path);
        try {
            reader.forget(oldest);
        } catch (IOException e) {
            throw new StoreException("cannot close " + oldest.path, e);
        }
    }

    /** Why records are not reaching the disk, if they are not. */
    @Nullable
    IOException failure() {
        return syncer.failure() == null ? writeFailure : syncer.failure();
    }

    boolean syncHasFailed() {
        return syncer.failure() != null;
    }

    @Override
    public void close() throws IOException {
        RandomAccessFile file = headFile;
        try (folder;
                reader;
                file) {
            syncNow();
        } finally {
            syncer.stop();
        }
    }
}
