package mqsh.cli.command.top;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import mqsh.cli.command.Session;
import mqsh.cli.support.Daemons;

/** An answer that is fetched on a thread of its own, so that a slow broker does not hold up the keys. */
final class BackgroundFetch<T> {
    private final CompletableFuture<T> answer;

    BackgroundFetch(Supplier<T> question) {
        answer = CompletableFuture.supplyAsync(question, task -> Daemons.start("mqsh-top", task));
    }

    boolean isDone() {
        return answer.isDone();
    }

    /** Waits for it, and throws what the question threw. */
    T get() {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw Session.asFailure(requireNonNullElse(e.getCause(), e));
        }
    }
}
