package mqsh.cli.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Works through many items on a few threads, so that their round trips overlap. */
public final class ParallelCalls {
    private static final int MOST_THREADS = 8;

    /** Each thread may need its own connection, which pays off only with this many items. */
    private static final int LEAST_ITEMS = 50;

    private ParallelCalls() {}

    /**
     * Returns when all have ended. After an exception no other item is begun, and it is thrown here.
     *
     * @param worker makes what one thread does with each item
     */
    public static <T> void each(List<T> items, Supplier<Consumer<T>> worker) {
        AtomicInteger next = new AtomicInteger();
        Runnable loop = () -> {
            try {
                Consumer<T> work = worker.get();
                for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                    work.accept(items.get(i));
                }
            } finally {
                next.set(items.size());
            }
        };
        int threads = Math.min(MOST_THREADS, items.size() / LEAST_ITEMS);
        if (threads < 2) {
            loop.run();
            return;
        }
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            running.add(CompletableFuture.runAsync(loop, task -> Daemons.start("mqsh-worker", task)));
        }
        try {
            CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}
