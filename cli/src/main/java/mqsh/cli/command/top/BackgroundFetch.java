package mqsh.cli.command.top;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import mqsh.cli.command.Session;
import mqsh.cli.support.Daemons;

/** Fetches a result on its own thread, so that a slow broker does not block the keyboard. */
final class BackgroundFetch<T> {
    private final CompletableFuture<T> answer;

    BackgroundFetch(Supplier<T> question) {
        answer = CompletableFuture.supplyAsync(question, task -> Daemons.start("mqsh-top", task));
    }

    boolean isDone() {
        return answer.isDone();
    }

    /** Waits for the result, and rethrows any failure. */
    T get() {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw Session.asFailure(requireNonNullElse(e.getCause(), e));
        }
    }
}
