package mqsh.topology.diff;

import java.util.List;
import mqsh.topology.TopologyPhrases;

/**
 * Messages that reach a queue on one side of a comparison and not on the other.
 *
 * @param from the exchange that they are published to or, for dead letters, the queue that they die in
 * @param messages examples, each a key or headers in words; empty when it concerns all messages
 */
public record Impact(
        String vhost, String from, boolean deadLetters, String queue, boolean lost, List<String> messages) {
    public String sentence() {
        String verb = lost ? " no longer reach" : " now reach";
        if (deadLetters) {
            return "dead letters of '" + from + "'" + verb + " '" + queue + "'";
        }
        String subject = messages.isEmpty() ? "messages" : TopologyPhrases.some(messages, 4);
        return subject + verb + (messages.size() == 1 ? "es '" : " '") + queue + "' from "
                + TopologyPhrases.exchange(from);
    }
}
