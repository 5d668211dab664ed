package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** A WebSocket, or the plain one behind a SockJS endpoint. */
final class WebSocketTransport implements FrameTransport {
    /** Tomcat, and so Spring, closes the connection at a message of more than 8,192. */
    private static final int PIECE_BYTES = 8000;

    private final WebSocket socket;
    private final Incoming incoming;
    private final int pieceBytes;

    private WebSocketTransport(WebSocket socket, Incoming incoming, int pieceBytes) {
        this.pieceBytes = pieceBytes;
        this.socket = socket;
        this.incoming = incoming;
    }

    static FrameTransport open(Target target, boolean secure, Environment environment, FrameLog log)
            throws IOException {
        // A load balancer may keep a SockJS session on one server by a cookie.
        HttpClient http = WebClients.builder(target, secure, environment)
                .cookieHandler(new CookieManager())
                .build();
        // A path copied from a browser may name one SockJS session, which has its own framing. The plain endpoint is
        // used instead.
        String path = target.url().path().replaceFirst("/\\d{1,3}/[\\w-]+/websocket/?$", "/websocket");
        try {
            return open(http, target, path, log);
        } catch (WebSocketHandshakeException direct) {
            log.note("< HTTP " + direct.getResponse().statusCode());
            String base = path.replaceFirst("(/websocket)?/?$", "");
            HandshakeFailures answers = new HandshakeFailures(http, target, base);
            answers.failIfRefused(direct);
            try {
                return open(http, target, path.replaceFirst("/?$", "/websocket"), log);
            } catch (WebSocketHandshakeException sockJs) {
                log.note("< HTTP " + sockJs.getResponse().statusCode());
                answers.failIfRefused(sockJs);
                answers.requireSockJs(direct, sockJs);
                return SockJsTransport.open(http, target, base, log);
            }
        }
    }

    private static FrameTransport open(HttpClient http, Target target, String path, FrameLog log) throws IOException {
        log.note("> GET " + path + " (WebSocket)");
        BrokerUrl url = target.url();
        WebSocket.Builder builder = http.newWebSocketBuilder()
                .subprotocols("v12.stomp", "v11.stomp", "v10.stomp")
                .connectTimeout(target.connectTimeout());
        HeaderOptions.forHttp(target).forEach(builder::header);
        Incoming incoming = new Incoming();
        return new WebSocketTransport(
                await(WebClients.within(
                        target.connectTimeout().multipliedBy(2),
                        builder.buildAsync(WebClients.uri(url.scheme(), url, path, url.query()), incoming))),
                incoming,
                isBrokersOwn(url) ? Integer.MAX_VALUE : PIECE_BYTES);
    }

    /**
     * Whether the URL names ActiveMQ's own WebSocket connector, which has no path and accepts only whole text frames.
     */
    static boolean isBrokersOwn(BrokerUrl url) {
        return url.path().length() <= 1;
    }

    @Override
    public ByteBuffer read() throws IOException {
        socket.request(1);
        try {
            return await(incoming.queue.take());
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    @Override
    public void write(List<byte[]> frames) throws IOException {
        for (byte[] frame : frames) {
            if (frame.length == 0) {
                await(socket.sendPing(ByteBuffer.allocate(0)));
            } else {
                writeInPieces(frame, Utf8.decodeOrNull(frame) != null);
            }
        }
    }

    /** Each piece is a whole WebSocket message, and a piece of text ends where a character does. */
    private void writeInPieces(byte[] frame, boolean text) throws IOException {
        for (int from = 0, to; from < frame.length; from = to) {
            to = from + Math.min(frame.length - from, pieceBytes);
            while (text && to < frame.length && (frame[to] & 0xC0) == 0x80) {
                to--;
            }
            await(
                    text
                            ? socket.sendText(new String(frame, from, to - from, UTF_8), true)
                            : socket.sendBinary(ByteBuffer.wrap(frame, from, to - from), true));
        }
    }

    @Override
    public void close() {
        socket.abort();
        incoming.onError(socket, new IOException("it was closed"));
    }

    static <T> T await(CompletableFuture<T> result) throws IOException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    /** Requests a message only when the last has been read, so a slow reader holds the server back. */
    private static final class Incoming implements WebSocket.Listener {
        final BlockingQueue<CompletableFuture<ByteBuffer>> queue = new LinkedBlockingQueue<>();

        @Override
        public void onOpen(WebSocket socket) {}

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            return onBinary(socket, UTF_8.encode(text.toString()), last);
        }

        @Override
        public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer bytes, boolean last) {
            if (bytes.hasRemaining()) {
                arrived(ByteBuffer.allocate(bytes.remaining()).put(bytes).flip());
            } else {
                socket.request(1);
            }
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onPong(WebSocket socket, ByteBuffer message) {
            arrived(ByteBuffer.allocate(0));
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            onError(socket, new IOException(("the server closed it with status " + status + " " + reason).strip()));
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            queue.add(CompletableFuture.failedFuture(error));
        }

        private void arrived(ByteBuffer bytes) {
            queue.add(CompletableFuture.completedFuture(bytes));
        }
    }
}
