package mqsh.cli.driver.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.tls.Tls;
import org.jspecify.annotations.Nullable;

/** The JDK's blocking sockets, with a time limit. */
public final class Sockets {
    private Sockets() {}

    /**
     * Connects within the time limit, and sets the same limit for each read, as a handshake needs. Returns the socket
     * to use: {@code plain}, or TLS over it. To abort, close {@code plain}, since closing a TLS socket may block.
     */
    public static Socket open(Socket plain, String host, int port, Duration timeout, @Nullable SSLContext tls)
            throws IOException {
        plain.setTcpNoDelay(true);
        plain.connect(new InetSocketAddress(host, port), millis(timeout));
        plain.setSoTimeout(millis(timeout));
        return tls == null ? plain : Tls.secure(plain, host, tls);
    }

    public static void closeQuietly(Socket socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The connection is being abandoned, so an error changes nothing.
        }
    }

    /** At least 1, since to a socket 0 means no limit. */
    public static int millis(Duration time) {
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, time.toMillis()));
    }
}
