package mqsh.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import mqsh.model.FieldReader;
import mqsh.model.InvalidValueException;

/** Reads the records of segment files at start-up, and tells a write that was cut short from damage. */
final class SegmentScanner {
    interface Visitor {
        void record(Segment segment, int offset, int size, FieldReader payload);
    }

    private final RecordFraming framing = new RecordFraming();
    private final boolean salvage;
    private final Consumer<String> notices;
    private final Visitor visitor;
    private boolean salvaged;

    SegmentScanner(boolean salvage, Consumer<String> notices, Visitor visitor) {
        this.salvage = salvage;
        this.notices = notices;
        this.visitor = visitor;
    }

    boolean salvaged() {
        return salvaged;
    }

    void scan(Segment segment, boolean newest) throws IOException {
        byte[] bytes = Files.readAllBytes(segment.path);
        if (newest && (bytes.length < RecordFraming.FILE_HEADER_BYTES || isZero(bytes, 0))) {
            cutTail(segment, bytes, 0);
            return;
        }
        checkFileHeader(segment, bytes);
        int offset = RecordFraming.FILE_HEADER_BYTES;
        while (offset < bytes.length) {
            int size = framing.recordSize(bytes, offset, segment.number, offset);
            if (framing.payloadIsIntact(bytes, offset, size)) {
                visit(segment, bytes, offset, size);
                offset += size;
                continue;
            }
            int next = nextIntactRecord(segment, bytes, offset + Math.max(1, Math.min(size, bytes.length - offset)));
            if (newest && next == bytes.length && looksUnfinished(bytes, offset, size)) {
                cutTail(segment, bytes, offset);
                return;
            }
            damaged(segment, "bytes " + offset + " to " + next + " fail their checksum");
            offset = next;
        }
        segment.grow(bytes.length);
    }

    /** Throws, unless the user asked to salvage the rest. */
    void damaged(String what) {
        if (!salvage) {
            throw new StoreException(
                    "the journal is damaged: " + what + ". Nothing was changed. Restore the folder from"
                            + " a backup, or keep what is intact with: mqsh serve --salvage --data FOLDER");
        }
        salvaged = true;
        notices.accept("salvaging the journal: " + what);
    }

    private void damaged(Segment segment, String what) throws IOException {
        damaged("in " + segment.path + ", " + what);
        Path copy = segment.path.resolveSibling(segment.path.getFileName() + ".damaged");
        if (!Files.exists(copy)) {
            Files.copy(segment.path, copy);
            notices.accept("the damaged file is kept as " + copy);
        }
    }

    private void checkFileHeader(Segment segment, byte[] bytes) throws IOException {
        int magic = RecordFraming.MAGIC.length;
        if (bytes.length < RecordFraming.FILE_HEADER_BYTES
                || !Arrays.equals(bytes, 0, magic, RecordFraming.MAGIC, 0, magic)) {
            damaged(segment, "the file does not begin as a journal does");
        } else if (ByteBuffer.wrap(bytes).getInt(magic) != RecordFraming.VERSION) {
            throw new StoreException(segment.path + " has format version "
                    + ByteBuffer.wrap(bytes).getInt(magic) + ", and this mqsh reads version " + RecordFraming.VERSION
                    + ": use the newer mqsh that wrote it");
        }
    }

    private void visit(Segment segment, byte[] bytes, int offset, int size) throws IOException {
        ByteBuffer payload =
                ByteBuffer.wrap(bytes, offset + RecordFraming.HEADER_BYTES, size - RecordFraming.HEADER_BYTES);
        try {
            visitor.record(segment, offset, size, new FieldReader(payload));
        } catch (InvalidValueException e) {
            damaged(segment, "the record at byte " + offset + " cannot be read: " + e.getMessage());
        }
    }

    private int nextIntactRecord(Segment segment, byte[] bytes, int from) {
        int offset = from;
        while (offset < bytes.length
                && !framing.payloadIsIntact(bytes, offset, framing.recordSize(bytes, offset, segment.number, offset))) {
            offset++;
        }
        return offset;
    }

    /**
     * A killed process leaves a record that ends early, and a power cut one whose last sectors are zeros. A record of
     * full length with other contents was written whole and changed afterwards.
     */
    private static boolean looksUnfinished(byte[] bytes, int offset, int size) {
        return size < 0 || size > bytes.length - offset || isZero(bytes, (offset + size - 1) / 512 * 512);
    }

    private static boolean isZero(byte[] bytes, int from) {
        return Arrays.equals(bytes, from, bytes.length, new byte[bytes.length - from], 0, bytes.length - from);
    }

    private void cutTail(Segment segment, byte[] bytes, int offset) throws IOException {
        if (offset < bytes.length) {
            Path kept = segment.path.resolveSibling("torn-tail");
            String fate = "they are kept in " + kept;
            try {
                Files.write(kept, Arrays.copyOfRange(bytes, offset, bytes.length));
            } catch (IOException e) {
                // A full disk is a likely cause of the tear, and must not keep the broker from starting.
                fate = "no copy could be kept (" + e.getMessage() + ")";
            }
            try (RandomAccessFile file = new RandomAccessFile(segment.path.toFile(), "rw")) {
                file.setLength(offset);
            }
            notices.accept("the last " + (bytes.length - offset) + " bytes of " + segment.path
                    + " were an unfinished write and were cut off; " + fate);
        }
        segment.grow(offset);
    }
}
