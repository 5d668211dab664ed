package mqsh.cli.pipeline.input;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a dump, decompressed if they are gzip. Another thread can stop the stream without losing what was
 * already read.
 */
final class DumpStream extends BulkInputStream {
    private static final int GZIP_BUFFER_BYTES = 64 * 1024;

    private final InputStream raw;
    private @Nullable InputStream plain;
    private volatile boolean stopped;

    DumpStream(InputStream raw) {
        this.raw = raw;
    }

    /**
     * Reads through the file's channel, because closing the stream does not end any other blocked read of standard
     * input.
     */
    private final class UntilStopped extends FilterInputStream {
        UntilStopped() {
            super(raw instanceof FileInputStream file ? Channels.newInputStream(file.getChannel()) : raw);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return stopped ? -1 : in.read(into, offset, length);
            } catch (ClosedChannelException e) {
                return -1;
            }
        }

        /** Makes GZIPInputStream look for a further member, as in files that were joined with cat. */
        @Override
        public int available() {
            return 1;
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (plain == null) {
            PushbackInputStream in = new PushbackInputStream(new UntilStopped(), 2);
            byte[] magic = in.readNBytes(2);
            in.unread(magic);
            plain = Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b})
                    ? new GZIPInputStream(in, GZIP_BUFFER_BYTES)
                    : in;
        }
        try {
            return plain.read(into, offset, length);
        } catch (EOFException e) {
            throw new IOException("the packed data ends early, as when its dump was killed");
        }
    }

    /** Closes the input, so that the pipe's writer learns at once that nothing more will be read. */
    void stop() {
        stopped = true;
        try {
            raw.close();
        } catch (IOException ignored) {
            // The flag stops the stream at the next read.
        }
    }

    @Override
    public void close() throws IOException {
        raw.close();
    }
}
