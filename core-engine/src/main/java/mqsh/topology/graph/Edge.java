package mqsh.topology.graph;

import java.util.List;
import mqsh.topology.TopologyPhrases;

/**
 * All the bindings, or all the links of another kind, from one node to another.
 *
 * @param conditions what each binding matches, the key that dead letters are given, or which shovel or link it is
 */
public record Edge(Node from, Node to, Kind kind, List<String> conditions, boolean inCycle) {
    private static final int WIDTH_IN_TREE = 120;
    private static final int WIDTH_IN_PICTURE = 40;

    public enum Kind {
        BINDING,
        ALTERNATE,
        DEAD_LETTER,
        SHOVEL,
        FEDERATION;

        /** Whether a publish follows this edge. The other kinds publish the message anew. */
        boolean routes() {
            return this == BINDING || this == ALTERNATE;
        }
    }

    public String label() {
        return label(WIDTH_IN_TREE);
    }

    /** As many whole conditions as fit the width, but at least one. */
    private String label(int width) {
        int shown = 0;
        for (int used = 0;
                shown < conditions.size() && used + conditions.get(shown).length() <= width;
                shown++) {
            used += conditions.get(shown).length() + 2;
        }
        String text = TopologyPhrases.some(conditions, Math.max(1, shown));
        return switch (kind) {
            case BINDING, SHOVEL, FEDERATION -> text;
            case ALTERNATE -> "alternate";
            case DEAD_LETTER -> text.isEmpty() ? "dead letters" : "dead letters as " + text;
        };
    }

    /** The label for a picture, with a mark if the edge is part of a cycle. */
    String markedLabel() {
        return (label(WIDTH_IN_PICTURE) + (inCycle ? " (cycle)" : "")).strip();
    }
}
