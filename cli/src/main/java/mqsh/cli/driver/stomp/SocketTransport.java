package mqsh.cli.driver.stomp;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.net.Sockets;
import org.jspecify.annotations.Nullable;

/** TCP, with or without TLS. */
final class SocketTransport implements FrameTransport {
    private static final int BUFFER_BYTES = 64 << 10;

    /** The socket under TLS. Closing the TLS socket would wait for a write that is stuck. */
    private final Socket plain;

    private final InputStream in;
    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    private SocketTransport(Socket plain, Socket used) throws IOException {
        this.plain = plain;
        this.in = used.getInputStream();
        this.out = new BufferedOutputStream(used.getOutputStream(), BUFFER_BYTES);
    }

    static FrameTransport open(String host, int port, Duration timeout, @Nullable SSLContext tls) throws IOException {
        Socket plain = new Socket();
        try {
            Socket used = Sockets.open(plain, host, port, timeout, tls);
            plain.setSoTimeout(0);
            return new SocketTransport(plain, used);
        } catch (IOException e) {
            plain.close();
            throw e;
        }
    }

    @Override
    public ByteBuffer read() throws IOException {
        int count = in.read(buffer);
        if (count < 0) {
            throw new EOFException("the server closed it");
        }
        return ByteBuffer.wrap(buffer, 0, count);
    }

    @Override
    public void write(List<byte[]> frames) throws IOException {
        for (byte[] frame : frames) {
            out.write(frame);
        }
        out.flush();
    }

    @Override
    public void close() {
        Sockets.closeQuietly(plain);
    }
}
