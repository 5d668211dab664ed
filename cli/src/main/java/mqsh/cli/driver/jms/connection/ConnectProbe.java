package mqsh.cli.driver.jms.connection;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why a client could not connect, by opening a plain socket. Some clients only log the reason, or lose it.
 */
public final class ConnectProbe {
    private ConnectProbe() {}

    /** Returns what went wrong, or empty if the socket and the TLS handshake work. */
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
     * In TLS 1.3, the client's handshake ends before the server has checked the client's certificate. So this closes
     * the connection and reads: a server that rejected the certificate, or the lack of one, has sent an alert.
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
