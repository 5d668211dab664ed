package mqsh.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Items in the order they were added, each covering as many positions as its weight. A Fenwick tree of the weights
 * makes every operation O(log n). A removed item leaves a slot of no weight until half the slots are such.
 */
final class WeightedSlots<T> {
    private final List<@Nullable T> slots = new ArrayList<>();
    private final Map<T, Place> places = new HashMap<>();
    private long[] sums = new long[2];
    private long total;

    private record Place(int slot, long weight) {}

    long total() {
        return total;
    }

    void add(T item, long weight) {
        if (slots.size() == sums.length - 1) {
            rebuild();
        }
        places.put(item, new Place(slots.size(), weight));
        adjust(slots.size(), weight);
        slots.add(item);
    }

    /** Returns whether the item was present. */
    boolean remove(T item) {
        Place place = places.remove(item);
        if (place != null) {
            slots.set(place.slot(), null);
            adjust(place.slot(), -place.weight());
        }
        return place != null;
    }

    /** The item that covers a position below {@link #total()}. */
    @Nullable
    T at(long position) {
        int slot = 0;
        long remaining = position;
        for (int step = Integer.highestOneBit(sums.length - 1); step > 0; step >>= 1) {
            if (slot + step < sums.length && sums[slot + step] <= remaining) {
                slot += step;
                remaining -= sums[slot];
            }
        }
        return slots.get(slot);
    }

    private void adjust(int slot, long change) {
        total += change;
        for (int node = slot + 1; node < sums.length; node += node & -node) {
            sums[node] += change;
        }
    }

    private void rebuild() {
        List<@Nullable T> old = new ArrayList<>(slots);
        slots.clear();
        sums = new long[2 * places.size() + 2];
        total = 0;
        for (T item : old) {
            Place place = places.get(item);
            if (item != null && place != null) {
                add(item, place.weight());
            }
        }
    }
}
