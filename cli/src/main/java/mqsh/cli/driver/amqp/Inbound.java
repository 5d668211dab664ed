package mqsh.cli.driver.amqp;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A connection's incoming bytes, for its one reading thread. The client reads a frame's head a byte at a time. */
final class Inbound extends BufferedInputStream {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** @param beforeWaiting runs whenever the socket is about to be read */
    Inbound(InputStream socket, Runnable beforeWaiting) {
        super(
                new FilterInputStream(socket) {
                    @Override
                    public int read(byte[] into, int offset, int length) throws IOException {
                        beforeWaiting.run();
                        return super.read(into, offset, length);
                    }
                },
                BUFFER_BYTES);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The lock costs more than all else in reading a frame.
    public int read() throws IOException {
        return pos < count ? buf[pos++] & 0xFF : super.read();
    }
}
