package mqsh.store;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Holds the blocks of streams when there is no journal, in a temporary file that is deleted on close and whose pages
 * are reused.
 */
final class SpillFile {
    private static final int PAGE_BYTES = 8 << 10;
    private static final int MAX_PAGES_AT_ONCE = 32;

    /** This much of the disk is left free, because other programs use the temporary folder too. */
    private static final long SPARED_BYTES = 128 << 20;

    private final File folder = new File(System.getProperty("java.io.tmpdir"));
    private final BitSet used = new BitSet();
    private int firstFree;
    private @Nullable FileChannel file;

    private interface Transfer {
        int move(ByteBuffer bytes, long position) throws IOException;
    }

    /** Returns the pages that hold the bytes, or null if the disk has no room. */
    int @Nullable [] write(byte[] bytes, int length) {
        if (folder.getUsableSpace() - length < SPARED_BYTES) {
            return null;
        }
        int[] pages = new int[(length + PAGE_BYTES - 1) / PAGE_BYTES];
        for (int i = 0; i < pages.length; i++) {
            firstFree = used.nextClearBit(firstFree);
            pages[i] = firstFree;
            used.set(firstFree);
        }
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("mqsh-streams", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            transfer(pages, bytes, length, file::write);
            return pages;
        } catch (IOException full) {
            free(pages);
            return null;
        }
    }

    byte[] read(int[] pages, int length) {
        byte[] bytes = new byte[length];
        try {
            transfer(
                    pages,
                    bytes,
                    length,
                    (into, position) -> requireNonNull(file).read(into, position));
            return bytes;
        } catch (IOException e) {
            throw new StoreException("cannot read a stream from its temporary file in " + folder, e);
        }
    }

    void free(int[] pages) {
        for (int page : pages) {
            used.clear(page);
            firstFree = Math.min(firstFree, page);
        }
        if (used.isEmpty()) {
            close();
        }
    }

    void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            // Nothing in it is needed any more.
        }
        file = null;
    }

    private static void transfer(int[] pages, byte[] bytes, int length, Transfer transfer) throws IOException {
        for (int first = 0, run; first < pages.length; first += run) {
            run = 1;
            while (run < MAX_PAGES_AT_ONCE && first + run < pages.length && pages[first + run] == pages[first] + run) {
                run++;
            }
            int from = first * PAGE_BYTES;
            ByteBuffer part = ByteBuffer.wrap(bytes, from, Math.min(run * PAGE_BYTES, length - from));
            while (part.hasRemaining()) {
                if (transfer.move(part, (long) pages[first] * PAGE_BYTES + part.position() - from) < 0) {
                    throw new EOFException();
                }
            }
        }
    }
}
