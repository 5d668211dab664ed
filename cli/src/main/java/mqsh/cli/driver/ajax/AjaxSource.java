package mqsh.cli.driver.ajax;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * Reads through the Ajax servlet, by long polling. ActiveMQ drops a message that arrives after one poll has expired and
 * before the next has begun, so each poll starts well before the previous one expires.
 */
final class AjaxSource extends PollingSource {
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final Duration RENEWAL = Duration.ofSeconds(1);
    private static final Duration STRAGGLERS = Duration.ofMillis(100);
    private static final int MAX_BATCH = 100;

    private final String id = UUID.randomUUID().toString();
    private final BlockingQueue<CompletableFuture<WebResponse>> answered = new LinkedBlockingQueue<>();
    private @Nullable CompletableFuture<WebResponse> newest;
    private Deadline renewal = Deadline.after(Duration.ZERO);

    AjaxSource(ServletSession servlet, ReadRequest request, @Nullable QueuePreview preview, Environment environment) {
        super(servlet, request, preview, environment);
        command("listen", selector);
        if (request.options().has(DriverOption.SELECTOR)) {
            request.notices().accept("if the selector is faulty, the servlet says nothing and no message arrives");
        }
    }

    @Override
    void poll(Duration wait) {
        // The embedded broker loses nothing between polls, and a second one could take more than is wanted.
        if (newest == null || (renewal.passed() && !servlet.isMqsh())) {
            CompletableFuture<WebResponse> poll = startPoll(POLL);
            newest = poll;
            renewal = Deadline.after(RENEWAL);
            var unused = poll.whenComplete((answer, failure) -> answered.add(poll));
        }
        takeAnswer(wait);
    }

    @Override
    void requireAnswer() {
        servlet.roundTrip();
    }

    /**
     * ActiveMQ moves a queue's messages into a buffer that "unlisten" discards. So this first changes the selector to
     * match nothing, and empties the buffer.
     */
    @Override
    void unsubscribe() {
        if (request.from().holdsMessages() && !servlet.isMqsh()) {
            command("listen", "1 = 0");
            do {
                while (takeAnswer(STRAGGLERS)) {}
            } while (read(startPoll(STRAGGLERS)) > 0);
        }
        command("unlisten", null);
        while (servlet.isMqsh() && newest != null) {
            takeAnswer(POLL);
        }
        while (takeAnswer(Duration.ZERO)) {}
    }

    private CompletableFuture<WebResponse> startPoll(Duration wait) {
        long wanted =
                request.mode().filtered() ? MAX_BATCH : Math.max(1, Math.min(MAX_BATCH, request.limit() - delivered));
        return servlet.get(
                Map.of("timeout", String.valueOf(wait.toMillis()), "max", String.valueOf(wanted), "encoding", "base64"),
                null,
                wait);
    }

    @SuppressWarnings("ReferenceEquality") // A poll is known by its future.
    private boolean takeAnswer(Duration wait) {
        CompletableFuture<WebResponse> poll;
        try {
            poll = answered.poll(wait.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
        if (poll != null) {
            newest = poll == newest ? null : newest;
            read(poll);
        }
        return poll != null;
    }

    private int read(CompletableFuture<WebResponse> poll) {
        WebResponse answer = servlet.answer(poll, UnreachableException::new);
        if (answer.headers("set-cookie").stream().anyMatch(cookie -> cookie.startsWith("JSESSIONID="))) {
            throw new UnreachableException(servlet.name() + " has forgotten the session, and so the listener");
        }
        int before = arrived.size();
        AjaxReplies.bodies(answer, id, destination).forEach(body -> add(body, MessageProperties.NONE, answer));
        return arrived.size() - before;
    }

    private void command(String type, @Nullable String withSelector) {
        post(Map.of("destination", destination, "type", type, "message", id), withSelector);
    }

    private WebResponse post(Map<String, String> form, @Nullable String withSelector) {
        return servlet.answer(servlet.post(form, withSelector, servlet.connectTimeout()), UnreachableException::new);
    }
}
