package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Causes;
import mqsh.cli.support.Json;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * SockJS's {@code xhr_streaming}, for an endpoint that opens no WebSocket. Frames arrive as the lines of a long HTTP
 * response, which the server ends from time to time so that the client must ask again. Frames are sent as JSON, in
 * separate requests.
 */
final class SockJsTransport implements FrameTransport {
    /** An ERROR arrives on the streaming response, so it may come after the response to the request that caused it. */
    private static final Duration REFUSAL_DELAY = Duration.ofMillis(200);

    private final HttpClient http;
    private final Target target;
    private final String session;
    private final BlockingQueue<CompletableFuture<ByteBuffer>> arrived = new LinkedBlockingQueue<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private volatile Flow.@Nullable Subscription lines;
    private volatile boolean closed;

    private SockJsTransport(HttpClient http, Target target, String session) {
        this.http = http;
        this.target = target;
        this.session = session;
    }

    static FrameTransport open(HttpClient http, Target target, String base, FrameLog log) throws IOException {
        log.note("> POST " + base + "/.../xhr_streaming (SockJS)");
        SockJsTransport transport = new SockJsTransport(
                http, target, base + "/000/" + UUID.randomUUID().toString().replace("-", ""));
        transport.listen();
        try {
            WebSocketTransport.await(WebClients.within(target.connectTimeout().multipliedBy(2), transport.opened));
        } catch (IOException e) {
            transport.close();
            throw e;
        }
        return transport;
    }

    private HttpRequest post(String transport, String body) {
        BrokerUrl url = target.url();
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        WebClients.uri(url.scheme().replace("ws", "http"), url, session + transport, url.query()))
                .timeout(target.connectTimeout())
                .header("Content-Type", "text/plain; charset=UTF-8")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        HeaderOptions.forHttp(target).forEach(request::setHeader);
        return request.build();
    }

    private void listen() {
        Lines stream = new Lines();
        var unused = http.sendAsync(
                        post("/xhr_streaming", ""),
                        answer -> answer.statusCode() == 200
                                ? HttpResponse.BodySubscribers.fromLineSubscriber(stream, all -> null, UTF_8, "\n")
                                : HttpResponse.BodySubscribers.discarding())
                // The response is complete once its bytes have arrived, which can be before its last lines are read.
                .thenCompose(answer -> answer.statusCode() == 200
                        ? stream.lastLineRead.thenApply(read -> answer)
                        : CompletableFuture.completedFuture(answer))
                .whenComplete((answer, error) -> {
                    if (error != null) {
                        end(new IOException(Causes.reason(error), error));
                    } else if (answer.statusCode() != 200 || !opened.isDone()) {
                        end(new IOException("SockJS's xhr_streaming answered HTTP " + answer.statusCode()));
                    } else if (!closed) {
                        listen();
                    }
                });
    }

    /** Asks for a line only when the last has been read, so a slow reader holds the server back. */
    private final class Lines implements Flow.Subscriber<String> {
        final CompletableFuture<Boolean> lastLineRead = new CompletableFuture<>();

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            lines = subscription;
            if (closed) {
                subscription.cancel();
            } else {
                subscription.request(1);
            }
        }

        @Override
        public void onNext(String line) {
            try {
                if (line.startsWith("a[") && !line.equals("a[]")) {
                    StringBuilder frames = new StringBuilder();
                    Json.read(line.substring(1)).forEach(frame -> frames.append(frame.asText()));
                    arrived.add(CompletableFuture.completedFuture(
                            UTF_8.encode(frames.isEmpty() ? "\n" : frames.toString())));
                    return;
                }
                if (line.startsWith("c[")) {
                    throw new EOFException("the server closed it with " + line.substring(1));
                }
                if (line.equals("o") && !opened.complete(true)) {
                    // The server has begun a new session, which has no subscriptions.
                    throw new IOException(
                            "the server forgot the SockJS session, as it does when it is not read for a while");
                }
                requireNonNull(lines).request(1);
            } catch (IOException e) {
                end(e);
            }
        }

        @Override
        public void onError(Throwable error) {
            lastLineRead.completeExceptionally(error);
        }

        @Override
        public void onComplete() {
            lastLineRead.complete(true);
        }
    }

    @Override
    public ByteBuffer read() throws IOException {
        try {
            ByteBuffer bytes = WebSocketTransport.await(arrived.take());
            if (bytes.hasRemaining()) {
                requireNonNull(lines).request(1);
            }
            return bytes;
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    @Override
    public void write(List<byte[]> frames) throws IOException {
        List<String> texts = frames.stream()
                .filter(frame -> frame.length > 0)
                .map(frame -> new String(frame, UTF_8))
                .toList();
        try {
            if (!texts.isEmpty()) {
                send(Json.write(texts, false));
            }
        } catch (IOException e) {
            afterAnyRefusal(() -> end(e));
            throw e;
        }
        for (int pings = frames.size() - texts.size(); pings > 0; pings--) {
            afterAnyRefusal(() -> arrived.add(CompletableFuture.completedFuture(ByteBuffer.allocate(0))));
        }
    }

    private void send(String json) throws IOException {
        int status = WebSocketTransport.await(
                        http.sendAsync(post("/xhr_send", json), HttpResponse.BodyHandlers.discarding()))
                .statusCode();
        if (status / 100 != 2) {
            throw new IOException("SockJS's xhr_send answered HTTP " + status);
        }
    }

    private static void afterAnyRefusal(Runnable action) {
        CompletableFuture.delayedExecutor(REFUSAL_DELAY.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(action);
    }

    @Override
    public boolean carries(byte[] body) {
        return Utf8.decodeOrNull(body) != null;
    }

    @Override
    public void close() {
        end(new IOException("it was closed"));
    }

    private void end(IOException why) {
        closed = true;
        opened.completeExceptionally(why);
        arrived.add(CompletableFuture.failedFuture(why));
        Flow.Subscription open = lines;
        if (open != null) {
            open.cancel();
        }
    }
}
