package mqsh.store;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * The free space on the journal's disk. Acknowledging and compacting need writes too, so each kind of work stops before
 * the disk is full.
 */
final class DiskSpace {
    private static final long LOW_BYTES = 32 << 20;
    private static final int STEP_BYTES = 256 << 10;

    private final File folder;
    private final File reserve;
    private final long totalBytes;
    private final long lowBytes;
    private long freeBytes;

    DiskSpace(Path path) {
        this.folder = path.toFile();
        this.reserve = new File(folder, "reserve");
        this.totalBytes = folder.getTotalSpace();
        this.lowBytes = Math.min(LOW_BYTES, totalBytes / 4);
        this.freeBytes = folder.getUsableSpace();
    }

    /** Compaction needs room to copy one file, so a small disk gets small files. */
    int segmentBytes(int wanted) {
        return (int) Math.min(wanted, Math.max(STEP_BYTES / 4, totalBytes / 32));
    }

    void measure() {
        freeBytes = folder.getUsableSpace();
    }

    /** Whether publishers must be blocked. */
    boolean isLow() {
        return freeBytes < lowBytes;
    }

    /** Whether dead letters and delayed messages must wait too. */
    boolean isVeryLow() {
        return freeBytes < lowBytes / 2;
    }

    /** Whether a message of this size would leave room for compaction. */
    boolean fits(long bytes) {
        measure();
        return freeBytes - bytes >= lowBytes / 4;
    }

    /** Whether compaction has room to copy this many bytes. The reserve file is deleted if that makes the room. */
    boolean makeRoomFor(long bytes) {
        measure();
        long needed = bytes + bytes / 16;
        if (freeBytes < needed && freeBytes + reserve.length() >= needed) {
            spendReserve();
        }
        return freeBytes >= needed;
    }

    /**
     * Keeps a reserve file that is large enough for acknowledgements and compaction, in case another program fills the
     * disk.
     */
    void keepReserve(long journalBytes, int segmentBytes) {
        long missing = Math.min(journalBytes + STEP_BYTES, segmentBytes + segmentBytes / 4L) - reserve.length();
        if (missing > 0 && freeBytes - missing >= lowBytes) {
            try (OutputStream out = new FileOutputStream(reserve, true)) {
                byte[] zeros = new byte[(int) Math.min(missing, STEP_BYTES)];
                for (; missing > 0; missing -= zeros.length) {
                    out.write(zeros);
                }
            } catch (IOException e) {
                // A partial reserve still helps, and the journal's next write reports the full disk.
            }
        }
    }

    /** Deletes the reserve file, and returns whether it existed. */
    boolean spendReserve() {
        boolean spent = reserve.delete();
        measure();
        return spent;
    }
}
