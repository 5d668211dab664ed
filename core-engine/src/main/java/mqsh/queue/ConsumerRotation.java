package mqsh.queue;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Whose turn it is: the highest priority that has room, and within a priority each in turn. */
final class ConsumerRotation {
    private final @Nullable SingleActiveConsumer single;
    private final Set<QueueConsumer> all = new LinkedHashSet<>();

    /** Those that are not known to be full. */
    private final TreeMap<Integer, Set<QueueConsumer>> inLine = new TreeMap<>(Comparator.reverseOrder());

    /** The line of the highest priority, and its consumer if it has only one, kept at hand for the hot path. */
    private @Nullable Set<QueueConsumer> firstLine;

    private @Nullable QueueConsumer alone;

    ConsumerRotation(@Nullable SingleActiveConsumer single) {
        this.single = single;
    }

    Set<QueueConsumer> all() {
        return Collections.unmodifiableSet(all);
    }

    /** False for those that wait behind a single active consumer. */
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

    /** Whether that may let a message out. */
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

    /** The next consumer, if no other takes turns with it. */
    @Nullable
    QueueConsumer alone() {
        return alone;
    }

    /** Until it is woken. */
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
