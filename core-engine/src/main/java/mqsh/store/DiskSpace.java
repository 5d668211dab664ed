package mqsh.store;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** How much room the journal has. Freeing space takes writes too, so each kind of work stops short of a full disk. */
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

    /** Publishers wait. */
    boolean isLow() {
        return freeBytes < lowBytes;
    }

    /** Dead letters and delayed messages wait too. */
    boolean isVeryLow() {
        return freeBytes < lowBytes / 2;
    }

    /** Whether a message of this size would leave room for compaction. */
    boolean fits(long bytes) {
        measure();
        return freeBytes - bytes >= lowBytes / 4;
    }

    /** Whether compaction can copy so much, if need be into the space of the reserve. */
    boolean makeRoomFor(long bytes) {
        measure();
        long needed = bytes + bytes / 16;
        if (freeBytes < needed && freeBytes + reserve.length() >= needed) {
            spendReserve();
        }
        return freeBytes >= needed;
    }

    /** Sets aside enough to acknowledge and to compact with, in case something else fills the disk. */
    void keepReserve(long journalBytes, int segmentBytes) {
        long missing = Math.min(journalBytes + STEP_BYTES, segmentBytes + segmentBytes / 4L) - reserve.length();
        if (missing > 0 && freeBytes - missing >= lowBytes) {
            try (OutputStream out = new FileOutputStream(reserve, true)) {
                byte[] zeros = new byte[(int) Math.min(missing, STEP_BYTES)];
                for (; missing > 0; missing -= zeros.length) {
                    out.write(zeros);
                }
            } catch (IOException e) {
                // What was written still serves, and the journal's own next write reports a disk that is full.
            }
        }
    }

    /** Whether there was one. */
    boolean spendReserve() {
        boolean spent = reserve.delete();
        measure();
        return spent;
    }
}
