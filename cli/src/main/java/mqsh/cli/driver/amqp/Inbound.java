package mqsh.cli.driver.amqp;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A connection's incoming bytes, for its one reading thread. The client reads a frame's head a byte at a time. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // A lock for each byte costs more than all else in a frame.
final class Inbound extends BufferedInputStream {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Runnable beforeWaiting;

    /** @param beforeWaiting runs whenever the socket is about to be read */
    Inbound(InputStream socket, Runnable beforeWaiting) {
        super(socket, BUFFER_BYTES);
        this.beforeWaiting = beforeWaiting;
    }

    @Override
    public int read() throws IOException {
        if (pos < count) {
            return buf[pos++] & 0xFF;
        }
        beforeWaiting.run();
        return super.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (count - pos < length) {
            beforeWaiting.run();
        }
        return super.read(into, offset, length);
    }
}
