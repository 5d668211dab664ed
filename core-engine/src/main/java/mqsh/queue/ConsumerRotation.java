package mqsh.queue;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses the next consumer of a queue: the highest priority that has room, and round-robin within a priority. */
final class ConsumerRotation {
    private final @Nullable SingleActiveConsumer single;
    private final Set<QueueConsumer> all = new LinkedHashSet<>();

    /** The consumers that are not known to be full, by priority. */
    private final TreeMap<Integer, Set<QueueConsumer>> inLine = new TreeMap<>(Comparator.reverseOrder());

    /** Cached for the hot path: the consumers of the highest priority, and the consumer itself if there is only one. */
    private @Nullable Set<QueueConsumer> firstLine;

    private @Nullable QueueConsumer alone;

    ConsumerRotation(@Nullable SingleActiveConsumer single) {
        this.single = single;
    }

    Set<QueueConsumer> all() {
        return Collections.unmodifiableSet(all);
    }

    /** False for a consumer that stands by for a single active consumer. */
    boolean isActive(QueueConsumer consumer) {
        return single == null || consumer == single.active();
    }

    int activeCount() {
        return single == null ? all.size() : single.active() == null ? 0 : 1;
    }

    void add(QueueConsumer consumer) {
        all.add(consumer);
        if (single != null) {
            single.add(consumer);
        } else {
            wake(consumer);
        }
    }

    void remove(QueueConsumer consumer) {
        all.remove(consumer);
        if (single != null) {
            single.remove(consumer);
        } else {
            passOver(consumer);
        }
    }

    /** Puts the consumer back into the rotation, and returns whether a delivery may now be possible. */
    boolean wake(QueueConsumer consumer) {
        if (single != null) {
            single.review(consumer);
            return true;
        }
        if (consumer == alone
                || !all.contains(consumer)
                || !inLine.computeIfAbsent(consumer.priority(), unused -> new LinkedHashSet<>(2))
                        .add(consumer)) {
            return false;
        }
        findFirstLine();
        return true;
    }

    /** The next consumer if it is the only one of its priority, else null. */
    @Nullable
    QueueConsumer alone() {
        return alone;
    }

    /** Takes the consumer out of the rotation until {@link #wake}. */
    void passOver(QueueConsumer consumer) {
        inLine.computeIfPresent(
                consumer.priority(), (unused, line) -> line.remove(consumer) && line.isEmpty() ? null : line);
        findFirstLine();
    }

    @Nullable
    QueueConsumer next() {
        if (single != null) {
            QueueConsumer active = single.active();
            return active != null && !single.isYielding() && active.hasRoom() ? active : null;
        }
        for (Set<QueueConsumer> line; (line = firstLine) != null; ) {
            QueueConsumer consumer = alone != null ? alone : line.iterator().next();
            if (consumer.hasRoom()) {
                if (alone == null) {
                    line.remove(consumer);
                    line.add(consumer);
                }
                return consumer;
            }
            passOver(consumer);
        }
        return null;
    }

    private void findFirstLine() {
        Map.Entry<Integer, Set<QueueConsumer>> first = inLine.firstEntry();
        firstLine = first == null ? null : first.getValue();
        alone = firstLine != null && firstLine.size() == 1
                ? firstLine.iterator().next()
                : null;
    }
}
