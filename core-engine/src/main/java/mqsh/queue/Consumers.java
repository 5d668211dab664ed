package mqsh.queue;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Whose turn it is: the highest priority that has room, and within a priority each in turn. */
final class Consumers {
    private final @Nullable SingleActive single;
    private final Set<Consumer> all = new LinkedHashSet<>();

    /** Those that are not known to be full. */
    private final TreeMap<Integer, Set<Consumer>> inLine = new TreeMap<>(Comparator.reverseOrder());

    /** The line of the highest priority, and its consumer if it has only one, kept at hand for the hot path. */
    private @Nullable Set<Consumer> firstLine;

    private @Nullable Consumer alone;

    Consumers(@Nullable SingleActive single) {
        this.single = single;
    }

    Set<Consumer> all() {
        return Collections.unmodifiableSet(all);
    }

    /** False for those that wait behind a single active consumer. */
    boolean isActive(Consumer consumer) {
        return single == null || consumer == single.active();
    }

    int activeCount() {
        return single == null ? all.size() : single.active() == null ? 0 : 1;
    }

    void add(Consumer consumer) {
        all.add(consumer);
        if (single != null) {
            single.add(consumer);
        } else {
            wake(consumer);
        }
    }

    void remove(Consumer consumer) {
        all.remove(consumer);
        if (single != null) {
            single.remove(consumer);
        } else {
            passOver(consumer);
        }
    }

    /** Whether that may let a message out. */
    boolean wake(Consumer consumer) {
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
    Consumer alone() {
        return alone;
    }

    /** Until it is woken. */
    void passOver(Consumer consumer) {
        inLine.computeIfPresent(
                consumer.priority(), (unused, line) -> line.remove(consumer) && line.isEmpty() ? null : line);
        findFirstLine();
    }

    @Nullable
    Consumer next() {
        if (single != null) {
            Consumer active = single.active();
            return active != null && !single.isYielding() && active.hasRoom() ? active : null;
        }
        for (Set<Consumer> line; (line = firstLine) != null; ) {
            Consumer consumer = alone != null ? alone : line.iterator().next();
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
        Map.Entry<Integer, Set<Consumer>> first = inLine.firstEntry();
        firstLine = first == null ? null : first.getValue();
        alone = firstLine != null && firstLine.size() == 1
                ? firstLine.iterator().next()
                : null;
    }
}
