package mqsh.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mqsh.schedule.Steps;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** The entries waiting in a queue: by priority, then by arrival. A requeued entry gets its old place back. */
final class ReadyEntries {
    private static final int SMALL = 64;
    private static final Comparator<Entry> BY_ARRIVAL = Comparator.comparingLong(Entry::sequence);

    /** Only the priorities that hold something, highest first; the last one stays when it empties. */
    private final List<Level> levels = new ArrayList<>(1);

    private int size;
    private long bytes;

    /** Whether the queue has held a backlog. A deque never shrinks, so its level is then discarded once it is empty. */
    private boolean grew;

    private static final class Level {
        final int priority;
        final ArrayDeque<Entry> fresh = new ArrayDeque<>(2);

        /** Requeued entries were once at the head, so all are older than the fresh ones. */
        final PriorityQueue<Entry> requeued = new PriorityQueue<>(1, BY_ARRIVAL);

        Level(int priority) {
            this.priority = priority;
        }

        @Nullable
        Entry head() {
            return requeued.isEmpty() ? fresh.peek() : requeued.peek();
        }
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    void add(Entry entry, int priority) {
        admit(entry, priority).fresh.add(entry);
        grew |= size > SMALL;
    }

    void requeue(Entry entry) {
        admit(entry, entry.priority()).requeued.add(entry);
        grew |= size > SMALL;
    }

    @Nullable
    Entry head() {
        return size == 0 ? null : levels.get(0).head();
    }

    /**
     * Of the entries at the head of each priority, the first to expire. As on RabbitMQ, a message expires only at a
     * head.
     */
    @Nullable
    Entry firstToExpire() {
        Entry first = null;
        for (int i = 0; i < levels.size(); i++) {
            Entry head = levels.get(i).head();
            if (head != null && (first == null || head.dueAtMillis() < first.dueAtMillis())) {
                first = head;
            }
        }
        return first;
    }

    /** Removes an entry that {@link #head} or {@link #firstToExpire} has just returned. */
    void remove(Entry head) {
        int index = 0;
        while (levels.get(index).head() != head) {
            index++;
        }
        Level level = levels.get(index);
        if (level.requeued.poll() == null) {
            level.fresh.remove();
        }
        size--;
        bytes -= head.bodySize();
        if ((levels.size() > 1 || grew) && level.head() == null) {
            levels.remove(index);
            grew = size > 0;
        }
    }

    Stream<Entry> inOrder() {
        return levels.stream()
                .flatMap(level -> Stream.concat(level.requeued.stream().sorted(BY_ARRIVAL), level.fresh.stream()));
    }

    /** Removes the entries with these sequence numbers, and looks no further than the last of them. */
    List<Entry> removeAll(Set<Long> sequences) {
        List<Entry> removed = new ArrayList<>();
        for (Level level : levels) {
            for (Iterable<Entry> line : List.<Iterable<Entry>>of(level.requeued, level.fresh)) {
                for (Iterator<Entry> each = line.iterator(); removed.size() < sequences.size() && each.hasNext(); ) {
                    Entry entry = each.next();
                    if (sequences.contains(entry.sequence())) {
                        each.remove();
                        removed.add(entry);
                        size--;
                        bytes -= entry.bodySize();
                    }
                }
            }
        }
        levels.removeIf(level -> level.head() == null);
        return removed;
    }

    void forEach(Consumer<Entry> action) {
        for (Level level : levels) {
            level.requeued.forEach(action);
            level.fresh.forEach(action);
        }
    }

    /** Empties the queue at once, and returns steps that apply the action to each entry that it held. */
    Steps clear(Consumer<Entry> action) {
        Steps steps = new Steps();
        for (Level level : levels) {
            steps.each(() -> level.requeued, action).each(() -> level.fresh, action);
        }
        levels.clear();
        size = 0;
        bytes = 0;
        return steps;
    }

    private Level admit(Entry entry, int priority) {
        if (size == 0 && !levels.isEmpty() && levels.get(0).priority != priority) {
            levels.clear();
        }
        int index = indexFor(priority);
        if (index == levels.size() || levels.get(index).priority != priority) {
            levels.add(index, new Level(priority));
        }
        size++;
        bytes += entry.bodySize();
        return levels.get(index);
    }

    private int indexFor(int priority) {
        int index = 0;
        while (index < levels.size() && levels.get(index).priority > priority) {
            index++;
        }
        return index;
    }
}
