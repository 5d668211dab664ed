package mqsh.topology;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;

/** Breadth-first search. */
public final class BreadthFirst {
    private BreadthFirst() {}

    /** The starts and all that they lead to, nearest first. */
    public static <N> Set<N> from(Collection<N> starts, Function<N, ? extends Collection<N>> successors) {
        Set<N> reached = new LinkedHashSet<>(starts);
        Deque<N> pending = new ArrayDeque<>(reached);
        while (!pending.isEmpty()) {
            for (N next : successors.apply(pending.remove())) {
                if (reached.add(next)) {
                    pending.add(next);
                }
            }
        }
        return reached;
    }
}
