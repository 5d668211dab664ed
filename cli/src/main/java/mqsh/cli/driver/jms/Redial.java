package mqsh.cli.driver.jms;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.Sockets;
import org.jspecify.annotations.Nullable;

/** Connects once more by hand, for a client that logs why it could not connect, or loses the reason among its threads. */
public final class Redial {
    private Redial() {}

    /** What went wrong; empty if the socket and the handshake are fine. */
    public static Optional<Exception> failure(String host, int port, @Nullable SSLContext tls, Duration timeout) {
        try (Socket socket = new Socket()) {
            Socket opened = Sockets.open(socket, host, port, timeout, tls);
            if (tls != null) {
                awaitVerdict(opened);
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }

    /**
     * In TLS 1.3 a client's handshake ends before the server has judged its certificate, or the lack of one. A server that
     * accepts it answers the client's goodbye with its own, and one that does not has sent an alert before.
     */
    private static void awaitVerdict(Socket secured) throws IOException {
        try (secured) {
            try {
                secured.shutdownOutput();
            } catch (SocketException alreadyCut) {
                // The alert may still be there to read.
            }
            secured.getInputStream().read();
        } catch (SocketTimeoutException noObjection) {
            // Some servers wait for the socket itself to close.
        }
    }
}
