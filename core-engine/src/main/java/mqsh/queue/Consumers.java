package mqsh.queue;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Whose turn it is: the highest priority that has room, and within a priority each in turn. */
final class Consumers {
    private final boolean singleActive;
    private final Set<Consumer> all = new LinkedHashSet<>();
    private final Set<Consumer> full = new HashSet<>();
    private final TreeMap<Integer, ArrayDeque<Consumer>> inLine = new TreeMap<>(Comparator.reverseOrder());

    /** The line of the highest priority, kept at hand for the hot path. */
    private @Nullable ArrayDeque<Consumer> firstLine;

    private @Nullable Consumer single;

    Consumers(boolean singleActive) {
        this.singleActive = singleActive;
    }

    Set<Consumer> all() {
        return Collections.unmodifiableSet(all);
    }

    /** False for those that wait behind a single active consumer. */
    boolean isActive(Consumer consumer) {
        return !singleActive || consumer == single;
    }

    void add(Consumer consumer) {
        all.add(consumer);
        single = single == null && singleActive ? consumer : single;
        if (isActive(consumer)) {
            join(consumer);
        }
    }

    void remove(Consumer consumer) {
        boolean wasActive = isActive(consumer);
        all.remove(consumer);
        if (wasActive && !full.remove(consumer)) {
            leave(consumer);
        }
        if (consumer == single) {
            // The highest priority takes over, and of equals the one that has waited longest.
            single = all.stream()
                    .max(Comparator.comparingInt(Consumer::priority))
                    .orElse(null);
            if (single != null) {
                join(single);
            }
        }
    }

    /** Whether the consumer had been passed over. */
    boolean wake(Consumer consumer) {
        boolean wasFull = full.remove(consumer);
        if (wasFull) {
            join(consumer);
        }
        return wasFull;
    }

    @Nullable
    Consumer next() {
        while (firstLine != null) {
            Consumer consumer = firstLine.getFirst();
            if (consumer.hasRoom()) {
                firstLine.add(firstLine.remove());
                return consumer;
            }
            full.add(consumer);
            leave(consumer);
        }
        return null;
    }

    private void join(Consumer consumer) {
        inLine.computeIfAbsent(consumer.priority(), unused -> new ArrayDeque<>(2))
                .add(consumer);
        findFirstLine();
    }

    private void leave(Consumer consumer) {
        inLine.computeIfPresent(
                consumer.priority(), (unused, line) -> line.remove(consumer) && line.isEmpty() ? null : line);
        findFirstLine();
    }

    private void findFirstLine() {
        Map.Entry<Integer, ArrayDeque<Consumer>> first = inLine.firstEntry();
        firstLine = first == null ? null : first.getValue();
    }
}
