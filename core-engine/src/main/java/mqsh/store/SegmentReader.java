package mqsh.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads records back from segment files, keeping the most recently used few open. */
final class SegmentReader implements Closeable {
    private static final int MAX_OPEN_FILES = 16;

    private static final int READ_AHEAD_BYTES = 64 << 10;

    private final Map<Segment, RandomAccessFile> open = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);

    /**
     * The read-ahead buffer. A backlog is read in order, so a read that follows the previous one fetches more than it
     * needs.
     */
    private byte[] ahead = new byte[0];

    private @Nullable Segment lastSegment;
    private int aheadOffset;
    private int lastEnd;

    byte[] read(Segment segment, int offset, int size) throws IOException {
        boolean sameFile = segment == lastSegment;
        if (!sameFile || offset < aheadOffset || offset + size > aheadOffset + ahead.length) {
            boolean inOrder = sameFile
                    && offset >= lastEnd
                    && offset - lastEnd < READ_AHEAD_BYTES / 8
                    && size < READ_AHEAD_BYTES / 4;
            byte[] bytes =
                    readFile(segment, offset, inOrder ? Math.min(READ_AHEAD_BYTES, segment.size - offset) : size);
            lastSegment = segment;
            aheadOffset = offset;
            ahead = inOrder ? bytes : new byte[0];
            if (!inOrder) {
                lastEnd = offset + size;
                return bytes;
            }
        }
        lastEnd = offset + size;
        return Arrays.copyOfRange(ahead, offset - aheadOffset, lastEnd - aheadOffset);
    }

    private byte[] readFile(Segment segment, int offset, int size) throws IOException {
        RandomAccessFile file = open.get(segment);
        if (file == null) {
            if (open.size() == MAX_OPEN_FILES) {
                forget(open.keySet().iterator().next());
            }
            file = new RandomAccessFile(segment.path.toFile(), "r");
            open.put(segment, file);
        }
        byte[] bytes = new byte[size];
        file.seek(offset);
        file.readFully(bytes);
        return bytes;
    }

    void forget(Segment segment) throws IOException {
        RandomAccessFile file = open.remove(segment);
        if (file != null) {
            file.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (RandomAccessFile file : open.values()) {
            file.close();
        }
    }
}
