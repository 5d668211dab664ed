package mqsh.cli.driver;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;

/** The JDK's blocking sockets, with a time limit. */
public final class Sockets {
    private Sockets() {}

    /** Connects within the time limit, and sets the same limit for each read, as a handshake needs. */
    public static void connect(Socket socket, String host, int port, Duration patience) throws IOException {
        socket.connect(new InetSocketAddress(host, port), millis(patience));
        socket.setSoTimeout(millis(patience));
    }

    public static int millis(Duration time) {
        return (int) Math.min(Integer.MAX_VALUE, time.toMillis());
    }
}
