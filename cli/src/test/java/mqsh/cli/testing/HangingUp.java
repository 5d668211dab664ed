package mqsh.cli.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.cli.driver.net.BlockingCall;

/** A loopback socket that keeps the first bytes of each connection and hangs up. */
public final class HangingUp implements AutoCloseable {
    private final ServerSocket server;
    private final List<String> heard = new CopyOnWriteArrayList<>();

    public HangingUp(ServerSocket unbound) throws IOException {
        server = unbound;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        BlockingCall.start(this::listen);
    }

    private boolean listen() throws IOException {
        while (true) {
            Socket client = server.accept();
            BlockingCall.start(() -> {
                try (client) {
                    byte[] packet = new byte[4096];
                    return heard.add(new String(
                            packet, 0, Math.max(0, client.getInputStream().read(packet)), ISO_8859_1));
                }
            });
        }
    }

    public int port() {
        return server.getLocalPort();
    }

    public String heard() {
        return String.join("\n", heard);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
