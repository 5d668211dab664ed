package mqsh.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads records back from segment files, keeping the most recently used few open. */
final class SegmentReader implements Closeable {
    private static final int MAX_OPEN_FILES = 16;

    private final Map<Segment, RandomAccessFile> open = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);

    byte[] read(Segment segment, int offset, int size) throws IOException {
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
