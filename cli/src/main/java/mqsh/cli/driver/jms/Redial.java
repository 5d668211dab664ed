package mqsh.cli.driver.jms;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.Sockets;
import mqsh.cli.driver.Tls;
import org.jspecify.annotations.Nullable;

/** Connects once more by hand, for a client that logs why it could not connect, or loses the reason among its threads. */
public final class Redial {
    private Redial() {}

    /** What went wrong; empty if the socket and the handshake are fine. */
    public static Optional<Exception> failure(String host, int port, @Nullable SSLContext tls, Duration timeout) {
        try (Socket socket = new Socket()) {
            Sockets.connect(socket, host, port, timeout);
            if (tls != null) {
                Tls.secure(socket, host, tls).close();
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
