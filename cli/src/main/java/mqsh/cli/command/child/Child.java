package mqsh.cli.command.child;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import mqsh.cli.command.Session;
import mqsh.cli.support.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * A child command that runs concurrently. One named {@code mqsh} runs in this process, so it can reach {@code mem:}.
 */
public final class Child implements AutoCloseable {
    private final Cancellation stop = new Cancellation();
    private final CompletableFuture<Integer> status;

    private Child(Function<Cancellation, Integer> work) {
        status = CompletableFuture.supplyAsync(() -> work.apply(stop), task -> new Thread(task, "mqsh-child").start());
    }

    /**
     * Starts it with the session's streams and environment.
     *
     * @param parent is cancelled too when a signal is passed on
     */
    public static Child start(List<String> command, Session session, Cancellation parent) {
        if (command.get(0).equals("mqsh")) {
            return new Child(stop -> session.execute(command.subList(1, command.size()), stop));
        }
        ChildProcess process = ChildProcess.start(command, session.console(), session.environment(), parent);
        return new Child(process::await);
    }

    /** Null while it runs. */
    public @Nullable Integer status() {
        return status.isDone() ? status.join() : null;
    }

    /** Waits for its exit status. Cancelling stops it. */
    public int await(Cancellation cancellation) {
        while (!status.isDone() && !cancellation.isCancelled()) {
            status.copy()
                    .completeOnTimeout(0, Cancellation.SLICE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        close();
        return status.join();
    }

    /** Stops it if it still runs, and waits until it is gone. */
    @Override
    public void close() {
        stop.cancel();
        status.join();
    }
}
