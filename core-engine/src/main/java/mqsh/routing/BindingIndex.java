package mqsh.routing;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Sets of values by key, in insertion order, with no empty sets left behind. */
public final class BindingIndex<K, V> {
    private final Map<K, Set<V>> sets = new HashMap<>();

    /** Most keys have one value, which an immutable set holds in a tenth of the space. */
    public void add(K key, V value) {
        Set<V> values = sets.putIfAbsent(key, Set.of(value));
        if (values != null) {
            if (values.size() == 1) {
                values = new LinkedHashSet<>(values);
                sets.put(key, values);
            }
            values.add(value);
        }
    }

    public void remove(K key, V value) {
        Set<V> values = get(key);
        if (values.size() > 1) {
            values.remove(value);
        } else if (values.contains(value)) {
            sets.remove(key);
        }
    }

    /** Valid until the next change. */
    public Set<V> get(K key) {
        return sets.getOrDefault(key, Set.of());
    }
}
