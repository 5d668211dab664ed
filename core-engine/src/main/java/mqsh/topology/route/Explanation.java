package mqsh.topology.route;

import java.util.ArrayList;
import java.util.List;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * A trace, with the nearest misses if the message reaches no queue, or not the queue that was asked about.
 *
 * @param furtherMisses how many were left out
 */
public record Explanation(Trace trace, @Nullable String asked, List<Miss> misses, int furtherMisses) {
    private static final int NEAR_MISSES = 5;
    private static final int MISSES_OF_ONE_QUEUE = 20;

    public static Explanation of(Trace trace, @Nullable String asked) {
        List<Miss> misses = List.of();
        if (asked != null && !trace.possibleQueues().contains(asked)) {
            misses = Miss.onTheWayTo(asked, trace);
        } else if (trace.isUnroutable()) {
            misses = Miss.near(trace);
        }
        int shown = Math.min(misses.size(), asked == null ? NEAR_MISSES : MISSES_OF_ONE_QUEUE);
        return new Explanation(trace, asked, List.copyOf(misses.subList(0, shown)), misses.size() - shown);
    }

    /** In words, each exchange at which the message stops. */
    public List<String> deadEnds() {
        List<String> ends = new ArrayList<>();
        for (String exchange : trace.exchanges()) {
            if (!trace.hopsFrom(exchange).isEmpty() && !exchange.isEmpty()) {
                continue;
            }
            String why;
            if (trace.topology().exchange(exchange) == null) {
                why = " does not exist";
            } else if (exchange.isEmpty()) {
                why = " finds no queue named '" + trace.envelope().message().routingKey() + "'";
            } else {
                why = trace.topology().router().bindingsFrom(exchange).isEmpty()
                        ? " has no bindings"
                        : " has no binding that matches";
            }
            List<Hop> way = trace.pathToExchange(exchange);
            ends.add((way.isEmpty() ? "" : RouteWords.path(trace, way) + ": ")
                    + TopologyPhrases.exchange(exchange)
                    + why);
        }
        return ends;
    }
}
