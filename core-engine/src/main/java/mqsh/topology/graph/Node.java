package mqsh.topology.graph;

import mqsh.topology.Phrases;

/**
 * An exchange or a queue.
 *
 * @param type empty for one that is referred to but does not exist
 * @param detail its type, flags and counts in words
 */
public record Node(boolean isExchange, String name, String type, String detail) {
    public boolean isMissing() {
        return type.isEmpty();
    }

    boolean isDefaultExchange() {
        return isExchange && name.isEmpty();
    }

    public String title() {
        return isExchange ? Phrases.exchangeName(name) : name;
    }

    public String kind() {
        return isExchange ? "exchange" : "queue";
    }
}
