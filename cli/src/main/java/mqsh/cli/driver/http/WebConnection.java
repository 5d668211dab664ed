package mqsh.cli.driver.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.support.Deadline;

/** One socket, which carries one request at a time. */
final class WebConnection {
    /** What a socket takes without the peer reading, so that writing it cannot block. */
    private static final int SMALL_BYTES = 8 << 10;

    /** Well under the time after which any common server closes an idle connection. */
    private static final Duration KEPT_FOR = Duration.ofSeconds(1);

    private static final Duration IN_USE = Duration.ofMillis(20);

    private final Socket plain;
    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;
    private Duration silence = Duration.ZERO;
    private Deadline deadline = Deadline.after(Duration.ZERO);
    private long idleSinceNanos;
    private int answers;
    private boolean heard;

    /** @param socket the plain one, or TLS over it */
    WebConnection(Socket plain, Socket socket) throws IOException {
        this.plain = plain;
        this.socket = socket;
        this.out = new BufferedOutputStream(socket.getOutputStream(), 2 * SMALL_BYTES);
        this.in = new BufferedInputStream(new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (deadline.passed()) {
                    throw new SocketTimeoutException("it did not finish in time");
                }
                socket.setSoTimeout(Sockets.millis(deadline.remaining(silence)));
                int count = super.read(into, offset, length);
                heard |= count > 0;
                return count;
            }
        });
    }

    /** Closes the connection unless it can carry another request. */
    WebResponse exchange(String host, WebRequest request, WebClient.Timeouts timeouts) throws IOException {
        silence = timeouts.silence();
        deadline = Deadline.after(timeouts.whole());
        heard = false;
        ResponseReader reader = new ResponseReader(in);
        boolean reusable = false;
        try {
            boolean written = write(host, request);
            WebResponse response = reader.read(request.method());
            reusable = written && reader.keepsAlive();
            answers++;
            idleSinceNanos = System.nanoTime();
            return response;
        } finally {
            if (!reusable) {
                close();
            }
        }
    }

    /** Whether any of the last answer arrived. */
    boolean hasHeard() {
        return heard;
    }

    boolean isExpired() {
        return plain.isClosed() || System.nanoTime() - idleSinceNanos > KEPT_FOR.toNanos();
    }

    /** Checks for a closed socket with a 1 ms read, unless the connection was reused a moment ago. */
    boolean isStillOpen() {
        if (answers > 1 && System.nanoTime() - idleSinceNanos < IN_USE.toNanos()) {
            return true;
        }
        try {
            socket.setSoTimeout(1);
            socket.getInputStream().read();
            return false;
        } catch (IOException e) {
            return e instanceof SocketTimeoutException;
        }
    }

    void close() {
        Sockets.closeQuietly(plain);
    }

    /** False if the server stopped reading, as it may once it has answered with a refusal. */
    private boolean write(String host, WebRequest request) throws SocketTimeoutException {
        byte[] body = request.body();
        StringBuilder head = new StringBuilder(request.method() + " " + request.path() + " HTTP/1.1\r\nHost: " + host);
        for (Map.Entry<String, String> header : request.headers().entrySet()) {
            head.append("\r\n").append(header.getKey()).append(": ").append(header.getValue());
        }
        head.append(body == null ? "" : "\r\nContent-Length: " + body.length).append("\r\n\r\n");
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        if (body != null && body.length > SMALL_BYTES) {
            // A socket has no time-out for writing.
            var unused = written.orTimeout(deadline.remaining(silence).toNanos(), TimeUnit.NANOSECONDS)
                    .exceptionally(late -> {
                        close();
                        return false;
                    });
        }
        try {
            out.write(head.toString().getBytes(ISO_8859_1));
            out.write(body == null ? new byte[0] : body);
            out.flush();
            return true;
        } catch (IOException e) {
            if (written.isDone()) {
                throw new SocketTimeoutException("it stopped reading");
            }
            return false;
        } finally {
            written.complete(true);
        }
    }
}
