package mqsh.server.page;

import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import mqsh.model.FieldTable;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.server.net.BrokerLoop;

/**
 * Finishes the responses that contain bodies on a thread of its own, so that decoding never delays the broker's clients.
 * The thread exists only while a page is polling. The methods are called on the broker's thread.
 */
final class DecodingThread {
    /** Each waiting response keeps its messages in memory. */
    private static final int MAX_WAITING = 16;

    private static final int IDLE_SECONDS = 10;

    /** A response whose bodies are not decoded yet. It must not touch the broker's state. */
    interface Response {
        FieldTable finish(BodyReader reader);
    }

    private final BodyReader reader;
    private final Executor executor =
            new ThreadPoolExecutor(0, 1, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "mqsh-page");
                thread.setDaemon(true);
                return thread;
            });
    private int waiting;

    DecodingThread(BodyReader reader) {
        this.reader = reader;
    }

    boolean isBusy() {
        return waiting >= MAX_WAITING;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the broker has stopped.
    void respond(HttpCall call, Response response) {
        BrokerLoop loop = call.loop();
        waiting++;
        CompletableFuture.supplyAsync(() -> Responses.json(response.finish(reader)), executor)
                .whenCompleteAsync(
                        (json, failure) -> {
                            waiting--;
                            if (loop.isRunning()) {
                                call.respond(
                                        failure == null
                                                ? json
                                                : Responses.error(
                                                        INTERNAL_SERVER_ERROR,
                                                        loop.report(failure).replyText()));
                            }
                        },
                        call.ends().channel().eventLoop());
    }
}
