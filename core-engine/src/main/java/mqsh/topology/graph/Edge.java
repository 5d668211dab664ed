package mqsh.topology.graph;

import java.util.List;
import mqsh.topology.Phrases;

/**
 * All the ways of one kind from one node to another.
 *
 * @param conditions what each binding asks for, or the key that dead letters are given
 */
public record Edge(Node from, Node to, Kind kind, List<String> conditions, boolean inCycle) {
    private static final int SHOWN_CONDITIONS = 3;

    public enum Kind {
        BINDING,
        ALTERNATE,
        DEAD_LETTER
    }

    public String label() {
        String text = Phrases.some(conditions, SHOWN_CONDITIONS);
        return switch (kind) {
            case BINDING -> text;
            case ALTERNATE -> "alternate";
            case DEAD_LETTER -> text.isEmpty() ? "dead letters" : "dead letters as " + text;
        };
    }

    /** The label, which says so too if the edge is part of a cycle. */
    String markedLabel() {
        return inCycle ? (label() + " (cycle)").strip() : label();
    }
}
