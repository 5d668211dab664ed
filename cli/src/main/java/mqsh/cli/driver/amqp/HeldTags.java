package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tags of one channel's unacknowledged deliveries. They come in batches, one for each consumer or get, and a quorum
 * queue counts each batch with unacknowledged messages as a consumer.
 */
final class HeldTags {
    private final Set<Long> held = new LinkedHashSet<>();
    private final TreeSet<Long> batchStarts = new TreeSet<>();
    private long watchedTag;
    private long watchedSinceNanos;

    void beginBatch(long firstTag) {
        batchStarts.add(firstTag);
        Long oldestBatch = batchStarts.floor(held.isEmpty() ? firstTag - Short.MAX_VALUE : oldest());
        if (oldestBatch != null) {
            batchStarts.headSet(oldestBatch).clear();
        }
    }

    /** In the order of delivery. */
    void add(long tag) {
        held.add(tag);
    }

    void remove(long tag) {
        held.remove(tag);
    }

    int size() {
        return held.size();
    }

    /** The last held tag of each batch, in order. */
    List<Long> batchEnds() {
        List<Long> ends = new ArrayList<>();
        long nextBatch = 0;
        for (long tag : held) {
            if (tag >= nextBatch) {
                ends.add(tag);
                nextBatch = requireNonNullElse(batchStarts.higher(tag), Long.MAX_VALUE);
            } else {
                ends.set(ends.size() - 1, tag);
            }
        }
        return ends;
    }

    /** For how long the same message has been the oldest, as seen by calls to this method. */
    Duration oldestAge() {
        long now = System.nanoTime();
        if (held.isEmpty() || oldest() != watchedTag) {
            watchedTag = held.isEmpty() ? 0 : oldest();
            watchedSinceNanos = now;
        }
        return Duration.ofNanos(now - watchedSinceNanos);
    }

    private long oldest() {
        return held.iterator().next();
    }
}
