package mqsh.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Syncs the journal on its own thread, in order. One sync covers everything that was written before it began. */
final class Syncer {
    interface DiskWork {
        void run() throws IOException;
    }

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread syncing = new Thread(work, "mqsh-journal");
        syncing.setDaemon(true);
        return syncing;
    });
    private final Runnable progress;
    private final AtomicLong synced = new AtomicLong();
    private long requested;
    private volatile @Nullable IOException failure;

    /** {@code progress} runs on the syncer's thread after each piece of work. */
    Syncer(Runnable progress) {
        this.progress = progress;
    }

    long synced() {
        return synced.get();
    }

    /** The first failure. After a failed sync the file's contents are unknown, so no later work is done. */
    @Nullable
    IOException failure() {
        return failure;
    }

    boolean isIdle() {
        return synced() >= requested;
    }

    /** Syncs the file, which holds everything up to the position, and then does the other work. */
    void sync(RandomAccessFile file, long position, DiskWork afterwards) {
        requested = position;
        thread.execute(() -> {
            try {
                if (failure == null) {
                    file.getChannel().force(false);
                    synced.set(position);
                    afterwards.run();
                }
            } catch (IOException e) {
                failure = e;
            }
            progress.run();
        });
    }

    void awaitIdle() throws IOException {
        CompletableFuture.runAsync(() -> {}, thread).join();
        IOException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    void stop() {
        thread.shutdown();
    }
}
