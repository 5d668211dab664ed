package mqsh.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One file of the journal, and what in it is still needed. */
final class Segment {
    final long number;
    final Path path;
    private final Usage usage;
    private final List<JournalItem> records = new ArrayList<>();
    private int liveCount;

    /** Bytes in the file; the newest segment may have more in the write buffer. */
    int size;

    long liveBytes;

    /** The sums over all segments. */
    static final class Usage {
        long bytes;
        long liveBytes;
    }

    Segment(long number, Path path, Usage usage) {
        this.number = number;
        this.path = path;
        this.usage = usage;
    }

    void grow(int bytes) {
        size += bytes;
        usage.bytes += bytes;
    }

    void add(JournalItem record) {
        records.add(record);
        liveCount++;
        liveBytes += record.size;
        usage.liveBytes += record.size;
    }

    void dropped(JournalItem record) {
        liveCount--;
        liveBytes -= record.size;
        usage.liveBytes -= record.size;
        // Removes dead records in bulk, so that each costs constant time on average.
        if (liveCount * 2 + 64 < records.size()) {
            records.removeIf(listed -> listed.segment != this);
        }
    }

    List<JournalItem> liveRecords() {
        return records.stream().filter(record -> record.segment == this).toList();
    }
}
