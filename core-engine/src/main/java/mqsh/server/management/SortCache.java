package mqsh.server.management;

import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the last paged listing was sorted, so that its other pages need no sorting while its items stay the same. */
final class SortCache {
    private record Sorted(String query, List<?> given, List<Integer> positions) {}

    private SoftReference<@Nullable Sorted> last = new SoftReference<>(null);

    void remember(String query, List<?> given, List<Integer> positions) {
        last = new SoftReference<>(new Sorted(query, given, positions));
    }

    /** The sorted positions of the items, or null if the query or the items have changed. */
    @Nullable
    List<Integer> recall(String query, List<?> given) {
        Sorted sorted = last.get();
        return sorted != null && sorted.query().equals(query) && sorted.given().equals(given)
                ? sorted.positions()
                : null;
    }
}
