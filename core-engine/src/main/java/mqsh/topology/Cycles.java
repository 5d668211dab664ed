package mqsh.topology;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the strongly connected components of a graph by Tarjan's method: O(nodes + edges), and no recursion. */
public final class Cycles<N> {
    private final Function<N, ? extends Collection<N>> successors;
    private final Map<N, Visit<N>> visits = new HashMap<>();
    private final Deque<Visit<N>> unassigned = new ArrayDeque<>();
    private final List<List<N>> found = new ArrayList<>();

    private static final class Visit<N> {
        final N node;
        final int index;
        final Iterator<N> next;
        int lowest;
        boolean assigned;
        boolean followsItself;

        Visit(N node, int index, Iterator<N> next) {
            this.node = node;
            this.index = index;
            this.next = next;
            this.lowest = index;
        }
    }

    private Cycles(Function<N, ? extends Collection<N>> successors) {
        this.successors = successors;
    }

    /** The groups of nodes, reachable from the starts, in which each node leads to every other and back to itself. */
    public static <N> List<List<N>> from(Collection<N> starts, Function<N, ? extends Collection<N>> successors) {
        Cycles<N> search = new Cycles<>(successors);
        for (N start : starts) {
            if (!search.visits.containsKey(start)) {
                search.explore(start);
            }
        }
        return search.found;
    }

    private void explore(N start) {
        Deque<Visit<N>> path = new ArrayDeque<>();
        path.push(enter(start));
        while (!path.isEmpty()) {
            Visit<N> visit = path.element();
            if (visit.next.hasNext()) {
                N node = visit.next.next();
                Visit<N> known = visits.get(node);
                if (known == null) {
                    path.push(enter(node));
                } else if (!known.assigned) {
                    visit.lowest = Math.min(visit.lowest, known.index);
                    visit.followsItself |= known.index == visit.index;
                }
                continue;
            }
            path.pop();
            if (visit.lowest == visit.index) {
                close(visit);
            } else {
                path.element().lowest = Math.min(path.element().lowest, visit.lowest);
            }
        }
    }

    private Visit<N> enter(N node) {
        Visit<N> visit = new Visit<>(node, visits.size(), successors.apply(node).iterator());
        visits.put(node, visit);
        unassigned.push(visit);
        return visit;
    }

    private void close(Visit<N> root) {
        Deque<N> members = new ArrayDeque<>(2);
        while (!root.assigned) {
            Visit<N> member = unassigned.pop();
            member.assigned = true;
            members.push(member.node);
        }
        if (members.size() > 1 || root.followsItself) {
            found.add(List.copyOf(members));
        }
    }
}
