package mqsh.topology.graph;

import mqsh.topology.TopologyPhrases;

/**
 * An exchange or a queue.
 *
 * @param type empty for one that is referred to but does not exist
 * @param detail its type, flags and counts in words
 */
public record Node(boolean isExchange, String name, String type, String detail) {
    static final String ELSEWHERE = "elsewhere";

    /** Whether it is the far end of a shovel or a federation link. Its name then says where it is. */
    public boolean isElsewhere() {
        return type.equals(ELSEWHERE);
    }

    public boolean isMissing() {
        return type.isEmpty();
    }

    public String title() {
        return isExchange ? TopologyPhrases.exchangeName(name) : name;
    }

    public String kind() {
        return isExchange ? "exchange" : "queue";
    }
}
