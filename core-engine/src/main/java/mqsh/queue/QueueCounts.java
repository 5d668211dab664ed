package mqsh.queue;

import mqsh.model.PublicApi;

/** A queue's exact state, and its totals since the broker started. Bytes are those of bodies. */
@PublicApi
public record QueueCounts(
        int ready,
        int unacknowledged,
        long readyBytes,
        long unacknowledgedBytes,
        int consumers,
        long published,
        long delivered,
        long redelivered,
        long acknowledged) {}
