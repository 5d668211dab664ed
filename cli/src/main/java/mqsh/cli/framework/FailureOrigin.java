package mqsh.cli.framework;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queue where a message failed.
 *
 * @param candidates the possible queues; exactly one if the origin is known
 * @param doubt why the origin is not known, worded to follow "N messages"
 */
public record FailureOrigin(List<String> candidates, String doubt) {
    public static final FailureOrigin UNRECORDED = unknown("whose origin queue is unknown");

    static FailureOrigin of(@Nullable String queue) {
        return queue == null || queue.isEmpty() ? UNRECORDED : new FailureOrigin(List.of(queue), "");
    }

    static FailureOrigin unknown(String doubt) {
        return new FailureOrigin(List.of(), doubt);
    }

    static FailureOrigin oneOf(List<String> queues) {
        List<String> sorted = queues.stream().sorted().toList();
        return sorted.size() == 1
                ? of(sorted.get(0))
                : new FailureOrigin(sorted, "that may have failed in any of '" + String.join("', '", sorted) + "'");
    }

    public @Nullable String queue() {
        return candidates.size() == 1 ? candidates.get(0) : null;
    }
}
