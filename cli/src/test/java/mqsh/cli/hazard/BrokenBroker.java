package mqsh.cli.hazard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A port on loopback that treats every client badly, in one way. */
final class BrokenBroker implements AutoCloseable {
    enum Fault {
        HANGS,
        RESETS,
        /** With bytes that are no protocol's, and that would act on a terminal. */
        TALKS_NONSENSE,
        /** As a web server at the wrong address does. */
        SERVES_A_PAGE,
        STOPS_IN_AN_HTTP_BODY
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final List<Socket> clients = new CopyOnWriteArrayList<>();

    BrokenBroker(Fault fault) throws IOException {
        new Thread(() -> serve(fault), "broken broker").start();
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void serve(Fault fault) {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                clients.add(client);
                mistreat(client, fault);
            } catch (IOException gone) {
                // Either that client has left, or the listener is closed and the loop ends.
            }
        }
    }

    private static void mistreat(Socket client, Fault fault) throws IOException {
        OutputStream out = client.getOutputStream();
        String page = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n<p>\033[2J";
        switch (fault) {
            case HANGS -> {}
            case RESETS -> {
                client.setSoLinger(true, 0);
                client.close();
            }
            case TALKS_NONSENSE ->
                out.write("\033[2J\u00ff\177 nonsense\n\n\0".repeat(50).getBytes(UTF_8));
            case SERVES_A_PAGE -> out.write(page.formatted(7).getBytes(UTF_8));
            case STOPS_IN_AN_HTTP_BODY -> out.write(page.formatted(1000).getBytes(UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket client : clients) {
            client.close();
        }
    }
}
