package mqsh.store;

import java.util.List;
import java.util.Map;

/**
 * What a store held when it was opened.
 *
 * @param definitions in the order they were first made
 * @param entriesByQueue each list in publishing order; the broker must enqueue or settle every entry
 * @param resumed whether the last run was suspended, so that what is not durable comes back too
 */
public record RestoredState(
        List<StoredDefinition> definitions, Map<Long, List<Entry>> entriesByQueue, boolean resumed) {}
