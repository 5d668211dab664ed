package mqsh.cli.driver.safety;

import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import org.jspecify.annotations.Nullable;

/**
 * What a driver knows of a queue that is about to be read, for the way of reading that it has in mind.
 *
 * @param attempts null where not even the vendor's default is known to apply
 * @param hazards those that are known to apply
 * @param obstacle why the broker could not be asked; empty if it was
 */
public record SourceFacts(@Nullable AllowedAttempts attempts, Set<Hazard> hazards, String obstacle) {
    public enum Hazard {
        /** The broker deletes the queue, or its messages, when this reader leaves. */
        DELETED_ON_LEAVING,
        /** Requeueing messages may push others out. */
        DROPS_ON_REQUEUE,
        /** Requeued messages are delayed, so newer ones overtake them. */
        DELAYS_REQUEUE
    }

    public static SourceFacts unknown(String obstacle) {
        return new SourceFacts(null, Set.of(), obstacle);
    }
}
