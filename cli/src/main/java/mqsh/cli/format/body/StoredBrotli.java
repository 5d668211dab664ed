package mqsh.cli.format.body;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes Brotli's uncompressed meta-blocks (RFC 7932, 9.2), since its Java library only reads. */
final class StoredBrotli extends FilterOutputStream {
    private static final int BLOCK_BYTES = 1 << 16;

    /** The stream begins with one zero bit, for a window of 64 KiB. */
    private int leadingBits = 1;

    StoredBrotli(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += BLOCK_BYTES) {
            int size = Math.min(BLOCK_BYTES, length - done);
            // From the lowest bit: not last (1), four nibbles of length (2), the length less one (16), uncompressed
            // (1).
            int header = (((size - 1) << 3) | (1 << 19)) << leadingBits;
            out.write(new byte[] {(byte) header, (byte) (header >> 8), (byte) (header >> 16)});
            out.write(bytes, offset + done, size);
            leadingBits = 0;
        }
    }

    /** The last block, which is empty. */
    @Override
    public void close() throws IOException {
        out.write(0b11 << leadingBits);
    }
}
