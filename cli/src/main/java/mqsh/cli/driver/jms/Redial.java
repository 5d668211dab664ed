package mqsh.cli.driver.jms;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.Tls;
import org.jspecify.annotations.Nullable;

/** Connects once more by hand, for a client that logs why it could not connect, or loses the reason among its threads. */
public final class Redial {
    private Redial() {}

    /** What went wrong; empty if the socket and the handshake are fine. */
    public static Optional<Exception> failure(String host, int port, @Nullable SSLContext tls, Duration timeout) {
        int millis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), millis);
            socket.setSoTimeout(millis);
            if (tls != null) {
                Tls.secure(socket, host, tls).close();
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
